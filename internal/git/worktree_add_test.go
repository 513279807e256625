package git_test

import (
	"fmt"
	"path/filepath"
	"sync"
	"testing"

	"github.com/tandem/tandem/internal/git/gittest"
)

func TestTenWorktreesAtOnce(t *testing.T) {
	dir := gittest.Init(t)
	repo := open(t, dir)
	var adding sync.WaitGroup
	for i := range 10 {
		adding.Go(func() {
			name := fmt.Sprint("w", i)
			if w, err := repo.AddWorktree(t.Context(), dir.Sub("../"+name).Path, name, "HEAD"); err != nil || w.ID != name {
				t.Errorf("adding %s: got %+v, %v", name, w, err)
			}
		})
	}
	adding.Wait()
	equal(t, "worktrees", len(must(repo.Worktrees())), 11)
}

func TestAFailedWorktreeLeavesNothing(t *testing.T) {
	dir := gittest.Init(t)
	repo := open(t, dir)
	added := must(repo.AddWorktree(t.Context(), dir.Sub("../new").Path, "new", "main"))
	check(repo.DiscardWorktree(t.Context(), added, "new"))

	dir.Write(".git/hooks/post-checkout", "#!/bin/sh\nexit 1\n")
	for _, bad := range []struct{ branch, base string }{{"new", "main"}, {"main", "main"}, {"-f", "main"}, {"a b", "main"}, {"new", "--all"}} {
		if _, err := repo.AddWorktree(t.Context(), dir.Sub("../new").Path, bad.branch, bad.base); err == nil {
			t.Errorf("%+v was accepted", bad)
		}
	}
	equal(t, "branches", dir.Git("branch"), "* main")
	equal(t, "directories", must(filepath.Glob(dir.Sub("../*").Path)), []string{dir.Path})
	equal(t, "worktrees", len(must(repo.Worktrees())), 1)
}
