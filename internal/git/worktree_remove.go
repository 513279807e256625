package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/tandem/tandem/internal/sys/disk"
)

// RemoveWorktree deletes a worktree's files and git's record of it. Of a missing worktree it deletes
// only the record, whatever is at its old path. Without force, git refuses one that has changes or
// submodules.
func (r *Repo) RemoveWorktree(ctx context.Context, w Worktree, force bool) error {
	args := []string{"worktree", "remove"}
	if force {
		args = append(args, "--force")
	}
	return r.withWorktreesLocked(ctx, func() error {
		if w.Missing && w.ID != MainID {
			return os.RemoveAll(w.GitDir)
		}
		err := r.shared().run(ctx, append(args, "--", w.Root)...)
		// Someone may have moved the worktree and left a symbolic link at its old path. Git then deletes
		// the files and its own record, but fails on the link, which leaves the empty directory to us.
		if err != nil && !disk.Occupied(w.GitDir) {
			return os.Remove(w.Root) // w.Root is the directory itself, and goes only if it is empty
		}
		return err
	})
}

// Rescue copies a repository that is about to be deleted into the shared git directory, and returns
// the copy's path. It can be fetched from like any other repository.
func (r *Repo) Rescue(ctx context.Context, w Worktree, gitDir string) (string, error) {
	rescued := filepath.Join(r.CommonDir, "td-rescued")
	if err := os.MkdirAll(rescued, 0o777); err != nil {
		return "", r.writeFailed(err)
	}
	target, err := os.MkdirTemp(rescued, w.ID+"-*.git")
	if err != nil {
		return "", r.writeFailed(err)
	}
	// Copying the files keeps the reflog and the commits that no ref names, which a clone would not.
	if err := os.CopyFS(target, os.DirFS(gitDir)); err != nil {
		return "", errors.Join(err, os.RemoveAll(target))
	}
	// The copy has no checkout, and git will not open a repository that names one which is gone.
	config := filepath.Join(target, "config")
	git := r.shared()
	_ = git.run(ctx, "config", "--file", config, "--unset-all", "core.worktree") // fails if it is not set
	return target, git.run(ctx, "config", "--file", config, "core.bare", "true")
}
