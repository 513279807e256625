package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"syscall"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/sys/lockfile"
)

// InTurn calls change while it holds the lock of that name, which every worktree of the repository shares.
func (r *Repo) InTurn(ctx context.Context, name string, change func() error) error {
	lock, err := r.lock(ctx, "td-"+name+".lock")
	if err != nil {
		return err
	}
	err = change()
	return errors.Join(err, lock.Release())
}

// withWorktreesLocked lets one process at a time add or remove a worktree. Git reads
// every worktree's files as it does either, and dies on a half-written one.
func (r *Repo) withWorktreesLocked(ctx context.Context, change func() error) error {
	return r.InTurn(ctx, "worktrees", change)
}

// lock waits for a lock file in the git directory, where `git clean` cannot remove it.
func (r *Repo) lock(ctx context.Context, name string) (*lockfile.Lock, error) {
	lock, err := lockfile.Take(ctx, filepath.Join(r.CommonDir, name))
	return lock, r.writeFailed(err)
}

// writeFailed explains an error that means that the git directory is read-only, and passes any other through.
func (r *Repo) writeFailed(err error) error {
	if errors.Is(err, os.ErrPermission) || errors.Is(err, syscall.EROFS) {
		return fault.New(fault.ReadOnly, "cannot write to the git directory: %w", err).
			WithHint("let the sandbox write to %s, or run this outside it", r.CommonDir)
	}
	return err
}
