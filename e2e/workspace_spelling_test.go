//go:build linux

package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/tandem/tandem/internal/tdtest"
)

// A bind mount gives a directory a second spelling, as a file system that ignores letter case does.
func TestWorktreesAreFoundUnderAnotherSpellingOfTheirPath(t *testing.T) {
	t.Parallel()
	repo := tdtest.NewRepo(t)
	repo.Git("worktree", "add", "-q", "../mine")
	inAlias := func(command string) tdtest.Result {
		const enter = `mount --bind "$1" "$2" && cd "$2/$3" && `
		return repo.Run("sh", "-c", `exec unshare -rm sh -c "$@"`, "sh", enter+command,
			"sh", filepath.Dir(repo.Dir), t.TempDir(), filepath.Base(repo.Dir))
	}
	if probe := inAlias("true"); probe.Status != 0 {
		t.Skipf("cannot make a bind mount here: %s", probe)
	}

	if listed := inAlias("td workspace list --json"); listed.Get("#.missing").Raw != "[false,false]" {
		t.Errorf("want two worktrees, neither missing: %s", listed)
	}
	if pruned := inAlias("td workspace prune"); !strings.Contains(pruned.Stdout, "No workspace to prune") {
		t.Errorf("prune touched a worktree that Tandem has no part in: %s", pruned)
	}
}
