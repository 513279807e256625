//go:build unix

package histories

import (
	"os"
	"path/filepath"

	"github.com/tandem/tandem/internal/tdtest"
)

// colleague has a clone of the same remote, and does not use td. What a person commits
// to the local base in such a history is private, and is in no approved diff.
type colleague struct {
	tdtest.Shell
	// lines are those that the colleague wrote, which reach the base with no approval.
	lines []string
}

// raceHook pushes what the colleague has left unpushed, between td's fetch and its push.
const raceHook = `#!/bin/sh
unset GIT_DIR
cd "$(git config test.colleague)" && git pull -q --rebase && git push -q
`

func (h *history) shareWithColleague() {
	dir := h.t.TempDir()
	h.shared = h.main.In(filepath.Join(dir, "origin.git"))
	h.colleague = &colleague{Shell: h.main.In(filepath.Join(dir, "colleague"))}
	h.main.Git("clone", "-q", "--bare", ".", h.shared.Dir)
	h.main.Git("clone", "-q", h.shared.Dir, h.colleague.Dir)
	h.main.Git("remote", "add", "origin", h.shared.Dir)
	h.main.Git("config", "test.colleague", h.colleague.Dir)
	h.main.Write(".git/hooks/pre-push", raceHook)
	if err := os.Chmod(h.main.Path(".git/hooks/pre-push"), 0o755); err != nil {
		h.t.Fatal(err)
	}
	h.td(h.main, "config", "set", "land.mode", "push")
}

// latestBase names what a branch merges, or is rebased onto, to catch up.
func (h *history) latestBase() string {
	if h.colleague == nil {
		return "main"
	}
	h.main.Git("fetch", "-q")
	return "origin/main"
}

// colleagueRaces makes a commit that is pushed just before td's next push.
func (h *history) colleagueRaces() {
	file := h.addFile(h.colleague.Shell)
	h.colleague.lines = append(h.colleague.lines, h.latest[file])
}

func (h *history) colleaguePushes() bool {
	h.colleagueRaces()
	h.colleague.Git("pull", "-q", "--rebase")
	h.colleague.Git("push", "-q")
	return true
}

// colleagueMerges squashes approved work into the base, as a forge would, and td hears of it by a fetch.
func (h *history) colleagueMerges() bool {
	i := h.pick(func(i *issue) bool { return i.status == isApproved && len(i.below) == 0 })
	if i == nil || h.wrong != "" {
		return false
	}
	h.t.Log("the colleague squashes", i.id)
	before := readFiles(h.shared, "main")
	h.colleague.Git("pull", "-q", "--rebase")
	h.colleague.Git("fetch", "-q", h.main.Dir, i.approved.commit)
	h.colleague.Git("merge", "-q", "--squash", i.approved.commit)
	h.colleague.Git("commit", "-q", "--allow-empty", "-m", "From the forge")
	h.colleague.Git("push", "-q")
	h.main.Git("fetch", "-q")
	h.td(h.main, "status")
	h.checkLanding(before)
	if i.status != isLanded && len(i.approved.files) > 0 {
		h.t.Fatalf("the remote has the work of %s, and td has not noticed", i.id)
	}
	return true
}

func (h *history) colleagueRewinds() bool {
	h.colleague.Git("pull", "-q", "--rebase")
	h.colleague.Git("push", "-q")
	if h.colleague.Run("git", "reset", "-q", "--hard", "HEAD~1").Status != 0 {
		return false
	}
	h.t.Log("the colleague rewinds main")
	h.colleague.Git("push", "-q", "--force")
	return h.allow(true, "rewinding the remote")
}

// mergeLocalBase takes in whatever private commits the local base has.
func (h *history) mergeLocalBase() bool {
	i := h.pick(canChange)
	if i == nil || !h.allow(true, "merging the local base") {
		return false
	}
	h.moveBranch(i, "merge", "--no-edit", "main")
	return true
}
