package git_test

import (
	"errors"
	"os"
	"testing"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/internal/git/gittest"
)

// pendingMove is a repository whose main branch can move forward to work that
// edits, adds and deletes a file.
func pendingMove(t *testing.T) (gittest.Dir, git.Move) {
	t.Helper()
	main := gittest.Init(t)
	main.Commit("edited", "old")
	main.Commit("edited too", "old")
	from := main.Commit("deleted", "old")
	side := main.Worktree("side")
	side.Git("rm", "deleted")
	side.Commit("edited", "new")
	side.Commit("edited too", "new")
	to := side.Commit("dir/added", "new")
	return main, git.Move{Branch: "main", From: from, To: to, Work: to}
}

func lander(t *testing.T, dir gittest.Dir) *git.Lander {
	t.Helper()
	l := must(open(t, dir).Lander(t.Context(), func(message string) { t.Log(message) }))
	t.Cleanup(func() { check(l.Close()) })
	return l
}

func TestAdvanceMovesTheCheckoutAndKeepsOtherWork(t *testing.T) {
	main, move := pendingMove(t)
	main.Write("README", "uncommitted")
	l := lander(t, main)
	check(l.Advance(t.Context(), move))
	equal(t, "tip", main.Git("rev-parse", "main"), move.To)
	equal(t, "status", main.Git("status", "--short"), "M README")
	equal(t, "a second time", errors.Is(l.Advance(t.Context(), move), git.ErrBranchMoved), true)

	check(l.Close())
	equal(t, "the unrecorded move", lander(t, main).Finished, &move)
}

func TestAdvanceOverwritesNothing(t *testing.T) {
	for name, c := range map[string]struct {
		file, ignore string
		code         fault.Code
	}{
		"modified":              {"edited", "", fault.UncommittedWork},
		"untracked":             {"dir/added", "", fault.UncommittedWork},
		"in a directory's way":  {"dir", "", fault.UncommittedWork},
		"ignored":               {"dir/added", "added", fault.Git},
		"git cannot move a ref": {".git/refs/heads/main.lock", "", fault.Git},
	} {
		t.Run(name, func(t *testing.T) {
			main, move := pendingMove(t)
			main.Write(".git/info/exclude", c.ignore)
			main.Write(c.file, "mine")
			status := main.Git("status", "--short")
			equal(t, "refusal", fault.From(lander(t, main).Advance(t.Context(), move)).Code, c.code)
			equal(t, "file", main.Read(c.file), "mine")
			equal(t, "status", main.Git("status", "--short"), status)
			equal(t, "tip", main.Git("rev-parse", "main"), move.From)
		})
	}
}

func TestAMoveCutShortIsUndoneExceptForLaterEdits(t *testing.T) {
	main, move := pendingMove(t)
	main.Write(".git/td-landing.json", `{"branch":"main","from":"`+move.From+`","to":"`+move.To+`"}`)
	main.Write(".git/index.lock", "")
	check(os.Remove(main.Sub("deleted").Path))
	main.Write("dir/added", "new")
	main.Write("edited", "")
	main.Write("edited too", "someone's later edit")

	equal(t, "Finished", lander(t, main).Finished, nil)
	equal(t, "status", main.Git("status", "--short"), `M "edited too"`)
	equal(t, "the later edit", main.Read("edited too"), "someone's later edit")
}

func TestTrialIsWholeHiddenAndRemoved(t *testing.T) {
	main, move := pendingMove(t)
	main.Git("sparse-checkout", "set", "elsewhere")
	var root string
	check(open(t, main).Try(t.Context(), move.To, func(trial git.Trial) error {
		root = trial.Root
		equal(t, "a file outside the sparse cone", string(must(os.ReadFile(root+"/dir/added"))), "new")
		equal(t, "worktrees", len(must(open(t, main).Worktrees())), 2)
		return nil
	}))
	_, err := os.Stat(root)
	equal(t, "removed", errors.Is(err, os.ErrNotExist), true)
}

func TestWorkOnTopOfASquashMergesCleanly(t *testing.T) {
	main := gittest.Init(t)
	side := main.Worktree("side")
	first, second := side.Commit("f", "first"), side.Commit("f", "second")
	main.Write("unrelated", "")
	main.Git("add", ".")
	tip := main.Commit("f", "first")
	repo := open(t, main)
	equal(t, "holds the first", must(repo.Holds(t.Context(), git.Base{Tip: tip}, first)), true)
	equal(t, "holds the second", must(repo.Holds(t.Context(), git.Base{Tip: tip}, second)), false)
	equal(t, "unaware", must(repo.Merge(t.Context(), git.Base{Tip: tip}, second)).Conflicts, []string{"f"})
	equal(t, "aware", must(repo.Merge(t.Context(), git.Base{Tip: tip, Squashed: first}, second)).Conflicts, nil)
}

func TestCopyIncludedTakesOnlyIgnoredFiles(t *testing.T) {
	main := gittest.Init(t)
	main.Commit(".gitignore", "*.env\ncache/\n")
	main.Commit(".worktreeinclude", "\ufeff*.env\r\nnotes\r\nREADME\r\n")
	for _, name := range []string{":odd.env", "app/.env", "cache/big", "notes"} {
		main.Write(name, "secret")
	}
	check(os.Chmod(main.Sub("app/.env").Path, 0o600))
	side := main.Worktree("side")
	repo := open(t, main)
	equal(t, "copied", must(repo.CopyIncluded(t.Context(), repo.Here, open(t, side).Here)), []string{":odd.env", "app/.env"})
	equal(t, "content", side.Read("app/.env"), "secret")
	equal(t, "mode", must(os.Stat(side.Sub("app/.env").Path)).Mode(), 0o600)
}
