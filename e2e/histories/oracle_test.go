//go:build unix

package histories

import (
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/tdtest"
)

// The oracle knows only what a reviewer and a reader of the base can see: the text
// of each diff when it was approved, the files of the base, and what td says has landed.

// approvedDiff is what `td diff` showed when an issue was approved.
type approvedDiff struct {
	commit         string
	files          []string
	added, removed []string
}

func parseDiff(result tdtest.Result) approvedDiff {
	diff := approvedDiff{commit: result.Get("commit").String()}
	for _, file := range result.Get("files.#.path").Array() {
		diff.files = append(diff.files, file.String())
	}
	for line := range strings.SplitSeq(result.Get("patch").String(), "\n") {
		switch {
		case strings.HasPrefix(line, "+line"):
			diff.added = append(diff.added, line[1:])
		case strings.HasPrefix(line, "-line"):
			diff.removed = append(diff.removed, line[1:])
		}
	}
	return diff
}

// readFiles maps each file of a commit to its one line.
func readFiles(shell tdtest.Shell, commit string) map[string]string {
	files := map[string]string{}
	for match := range strings.FieldsSeq(shell.Run("git", "grep", "-e", "line", commit, "--").Stdout) {
		file, line, _ := strings.Cut(strings.TrimPrefix(match, commit+":"), ":")
		files[file] = line
	}
	return files
}

// checkLanding compares the base with how it was before a `td land`.
func (h *history) checkLanding(before map[string]string) {
	h.t.Helper()
	after := readFiles(h.shared, "main")
	h.checkOnlyApprovedLines(before, after)
	listed := h.main.Must(*binary, "list", "--all", "--json")
	var landed []*issue
	for _, i := range h.issuesIn(isApproved) {
		stored := listed.Get(`#(id=="` + i.id + `")`)
		switch {
		case stored.Get("status").String() != "closed":
			if h.wrong == "" {
				h.t.Fatalf("nothing is wrong, and %s lost its approval", i.id)
			}
			i.status, i.approved = working, approvedDiff{}
		case stored.Get("landing").String() == "landed":
			i.status = isLanded
			landed = append(landed, i)
		case stored.Get("landing").String() == "" && h.baseContains(i.approved.commit):
			i.status = isLanded // the base had its commit when it was approved
		}
	}
	for _, i := range landed {
		h.checkDiffIsInBase(i, after)
	}
}

func (h *history) baseContains(commit string) bool {
	return h.shared.Run("git", "merge-base", "--is-ancestor", commit, "main").Status == 0
}

// The first property: no line reaches or leaves the base unless an approved diff showed that.
func (h *history) checkOnlyApprovedLines(before, after map[string]string) {
	h.t.Helper()
	var added, removed []string
	if h.colleague != nil {
		added = slices.Clone(h.colleague.lines)
	}
	for _, i := range h.issues {
		added = append(added, i.approved.added...)
		removed = append(removed, i.approved.removed...)
	}
	for file, line := range after {
		if before[file] != line && !slices.Contains(added, line) {
			h.t.Fatalf("%s reached the base in %s, and no approved diff showed it", line, file)
		}
	}
	for file, line := range before {
		if after[file] != line && !slices.Contains(removed, line) {
			h.t.Fatalf("%s left the base's %s, and no approved diff showed that", line, file)
		}
	}
}

// The second property: the base has each file as a landed diff left it, unless
// other landed work went on to change that file.
func (h *history) checkDiffIsInBase(i *issue, base map[string]string) {
	h.t.Helper()
	approved := readFiles(h.main, i.approved.commit)
	for _, file := range i.approved.files {
		if base[file] != approved[file] && !h.changedByOtherWork(i, file) {
			h.t.Fatalf("%s has landed, and its %s has %q where the base has %q", i.id, file, approved[file], base[file])
		}
	}
}

func (h *history) changedByOtherWork(i *issue, file string) bool {
	return slices.ContainsFunc(h.issuesIn(isLanded), func(other *issue) bool {
		later := h.main.Git("rev-list", "--full-history", "--no-merges", other.approved.commit, "^"+i.approved.commit, "--", file)
		return later != ""
	})
}

// The third property: a history with nothing wrong in it lands whole.
func (h *history) checkAllLanded() {
	h.t.Helper()
	for _, i := range h.issues {
		if i.status != isLanded && i.status != abandoned {
			h.t.Errorf("nothing is wrong, and %s has not landed", i.id)
		}
	}
}
