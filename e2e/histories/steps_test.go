//go:build unix

package histories

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tandem/tandem/internal/tdtest"
)

const (
	stepsInHistory = 18
	maxIssues      = 4
)

// play takes random steps. A step that does not apply reports false, and does not count.
func (h *history) play() {
	steps := []func() bool{
		h.begin, h.begin, h.stack, h.stack, h.stack, h.follow,
		h.commit, h.commit, h.amend, h.amend, h.rebase, h.mergeSibling, h.mergeBase,
		h.submit, h.submit, h.submit, h.submit, h.reject, h.abandon, h.approve, h.approve, h.approve,
		h.landOne, h.landOne, h.landAll, h.commitOnBase, h.resetBase,
	}
	if h.colleague != nil {
		steps = append(steps, h.colleaguePushes, h.colleaguePushes, h.colleagueMerges, h.mergeLocalBase)
	}
	for taken := 0; taken < stepsInHistory; {
		if steps[h.random.IntN(len(steps))]() {
			taken++
		}
	}
}

// finish submits all that is unfinished, approves it in any order, and lands it.
func (h *history) finish() {
	for _, n := range h.random.Perm(len(h.issues)) {
		if i := h.issues[n]; needsSubmitting(i) {
			h.submitIssue(i)
		}
	}
	for _, n := range h.random.Perm(len(h.issues)) {
		if i := h.issues[n]; i.status == inReview {
			h.approveIssue(i)
		}
	}
	h.landAll()
}

// allow reports whether the history may take a step. If the step is harmful, as
// rewriting commits that others build on is, the history need not land whole.
func (h *history) allow(harmful bool, deed string) bool {
	if harmful && h.careless && h.wrong == "" {
		h.wrong = deed
	}
	return !harmful || h.careless
}

func (h *history) isBuiltOn(lower *issue) bool {
	return slices.ContainsFunc(h.issues, func(upper *issue) bool { return upper.buildsOn(lower) })
}

func canChange(i *issue) bool       { return i.status <= inReview && !i.followed }
func needsSubmitting(i *issue) bool { return i.status == working || i.status == inReview && i.moved }

// canBeTaken says whose branch another issue may start from or merge.
func canBeTaken(i *issue) bool { return !i.followed && !i.rebasedInReview }

func (h *history) begin() bool { return h.startIssue("main", nil) }

func (h *history) stack() bool {
	lower := h.pick(canBeTaken)
	return lower != nil && h.startIssue(lower.branch, []*issue{lower})
}

func (h *history) createIssue() *issue {
	i := &issue{branch: fmt.Sprint("w", len(h.issues))}
	i.id = h.td(h.main, "create", "Work for "+i.branch, "--json").Get("id").String()
	h.issues = append(h.issues, i)
	return i
}

func (h *history) startIssue(from string, below []*issue) bool {
	if len(h.issues) == maxIssues {
		return false
	}
	i := h.createIssue()
	path := h.td(h.main, "workspace", "new", i.branch, "--issue", i.id, "--base", from, "--json").Get("path").String()
	i.shell, i.below = h.main.In(path).With("CODEX_THREAD_ID="+i.branch), below
	h.td(i.shell, "start", i.id)
	h.commitFor(i)
	return true
}

// follow starts the next issue in the workspace of one that has been submitted.
func (h *history) follow() bool {
	first := h.pick(func(i *issue) bool { return i.status == inReview && !i.moved && canBeTaken(i) })
	if first == nil || len(h.issues) == maxIssues {
		return false
	}
	i := h.createIssue()
	i.branch, i.shell, i.below = first.branch, first.shell, []*issue{first}
	first.followed = true
	h.td(i.shell, "start", i.id)
	h.commitFor(i)
	return true
}

func (h *history) commit() bool {
	i := h.pick(canChange)
	if i != nil {
		h.commitFor(i)
	}
	return i != nil
}

// commitFor adds a file, changes one, or reverts the last change to one.
func (h *history) commitFor(i *issue) {
	files := readFiles(i.shell, "HEAD")
	maps.DeleteFunc(files, func(file, line string) bool { return h.latest[file] != line })
	names := slices.Sorted(maps.Keys(files))
	i.moved = true
	if len(names) == 0 || h.random.IntN(2) == 0 {
		i.lastFile = h.addFile(i.shell)
		return
	}
	file := names[h.random.IntN(len(names))]
	if h.random.IntN(2) == 0 {
		h.write(i.shell, file, h.newLine())
		i.lastFile = file
		return
	}
	h.write(i.shell, file, h.previous[file])
	delete(h.latest, file) // other branches have that old line too, so nobody may change it again
	i.lastFile = ""
}

func (h *history) addFile(shell tdtest.Shell) string {
	line := h.newLine()
	file := "file-of-" + line
	h.write(shell, file, line)
	return file
}

// write commits a file's line, or with an empty line, its removal.
func (h *history) write(shell tdtest.Shell, file, line string, options ...string) {
	h.t.Log("commit in", shell.Dir, file, line, options)
	h.previous[file], h.latest[file] = h.latest[file], line
	if line == "" {
		shell.Git("rm", "-q", file)
	} else {
		shell.Write(file, line+"\n")
		shell.Git("add", file)
	}
	shell.Git(append([]string{"commit", "-q", "-m", "Write " + file + " " + line}, options...)...)
}

func (h *history) amend() bool {
	i := h.pick(func(i *issue) bool { return canChange(i) && i.lastFile != "" })
	if i == nil || !h.allow(h.isBuiltOn(i), "amending under a stack") {
		return false
	}
	before := h.previous[i.lastFile]
	h.write(i.shell, i.lastFile, h.newLine(), "--amend")
	h.previous[i.lastFile] = before
	i.moved = true
	return true
}

// rebase rebases onto the base. Work that is in review may be approved without being submitted again.
func (h *history) rebase() bool {
	i := h.pick(canChange)
	if i == nil {
		return false
	}
	copiesOthers := slices.ContainsFunc(h.issues, func(lower *issue) bool {
		return i.buildsOn(lower) && lower.status != isLanded
	})
	if !h.allow(copiesOthers || h.isBuiltOn(i), "rebasing shared commits") {
		return false
	}
	fresh := i.status == inReview && !i.moved
	if h.moveBranch(i, "rebase", h.latestBase()) && fresh && len(i.below) == 0 {
		i.rebasedInReview = true
		h.approveIssue(i)
	}
	return true
}

func (h *history) mergeBase() bool {
	i := h.pick(canChange)
	if i != nil {
		h.moveBranch(i, "merge", "--no-edit", h.latestBase())
	}
	return i != nil
}

func (h *history) mergeSibling() bool {
	i, sibling := h.pick(canChange), h.pick(canBeTaken)
	if i == nil || sibling == nil || i == sibling || !h.allow(sibling.buildsOn(i), "merging in a circle") {
		return false
	}
	if h.moveBranch(i, "merge", "--no-edit", sibling.branch) {
		i.below = append(i.below, sibling)
	}
	return true
}

// moveBranch merges or rebases, and gives up if git finds a conflict, as it may after a squash.
func (h *history) moveBranch(i *issue, command string, args ...string) bool {
	h.t.Log("git", command, args, "in", i.branch)
	if i.shell.Run("git", append([]string{command}, args...)...).Status != 0 {
		i.shell.Git(command, "--abort")
		return false
	}
	i.moved, i.lastFile = true, ""
	return true
}

func (h *history) submit() bool {
	i := h.pick(needsSubmitting)
	if i != nil {
		h.submitIssue(i)
	}
	return i != nil
}

func (h *history) submitIssue(i *issue) {
	h.td(i.shell, "review", i.id)
	i.status, i.moved = inReview, false
}

func (h *history) reject() bool {
	i := h.pick(func(i *issue) bool { return i.status == inReview && !i.followed })
	if i != nil {
		h.td(h.main, "reject", i.id, "--reason", "Not like this")
		i.status = working
	}
	return i != nil
}

func (h *history) abandon() bool {
	i := h.pick(canChange)
	if i == nil {
		return false
	}
	sharesBranch := len(h.issuesWhere(func(other *issue) bool { return other.branch == i.branch })) > 1
	if !h.allow(sharesBranch || h.isBuiltOn(i), "abandoning under a stack") {
		return false
	}
	h.td(i.shell, "close", i.id, "--outcome-tag", "abandoned", "--reason", "Not wanted")
	i.status = abandoned
	return true
}

func (h *history) approve() bool {
	i := h.pick(func(i *issue) bool { return i.status == inReview && !i.moved })
	if i != nil {
		h.approveIssue(i)
	}
	return i != nil
}

func (h *history) approveIssue(i *issue) {
	diff := parseDiff(h.td(h.main, "diff", i.id, "--json"))
	switch result := h.try("approve", i.id); {
	case result.Status == 0:
		i.status, i.approved = isApproved, diff
	case h.wrong == "":
		h.t.Fatalf("nothing is wrong, and the approval was refused: %s", result)
	}
}

func (h *history) landOne() bool {
	i := h.pick(func(i *issue) bool { return i.status == isApproved })
	if i != nil {
		h.land(i.id)
	}
	return i != nil
}

func (h *history) landAll() bool {
	if len(h.issuesIn(isApproved)) == 0 {
		return false
	}
	h.land("--all")
	return true
}

func (h *history) land(what string) {
	args := []string{"land", what}
	if h.random.IntN(2) == 0 {
		args = append(args, "--squash")
	}
	if what == "--all" && h.random.IntN(2) == 0 {
		args = append(args, "--batch")
	}
	if h.colleague != nil && h.random.IntN(2) == 0 {
		h.colleagueRaces()
	}
	before := readFiles(h.shared, "main")
	h.try(args...)
	h.checkLanding(before)
}

func (h *history) commitOnBase() bool {
	h.addFile(h.main)
	return true
}

func (h *history) resetBase() bool {
	if h.careless && h.colleague != nil {
		return h.colleagueRewinds()
	}
	if !h.careless || h.main.Run("git", "reset", "-q", "--hard", "HEAD~1").Status != 0 {
		return false
	}
	h.t.Log("reset main")
	return h.allow(true, "resetting the base")
}
