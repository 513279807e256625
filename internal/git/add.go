package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/gofrs/flock"

	"github.com/tandem/tandem/internal/fault"
)

// AddWorktree checks out a new branch, which starts at base, in a new
// directory. A failure leaves neither behind.
func (r *Repo) AddWorktree(ctx context.Context, path, branch, base string) (Worktree, error) {
	if branch == "HEAD" || plumbing.NewBranchReferenceName(branch).Validate() != nil {
		return Worktree{}, fault.New(fault.InvalidInput, "%q is not a valid branch name", branch).
			WithHint("use letters, digits, - and /")
	}
	commit, err := r.Resolve(ctx, r.Here, base)
	if err != nil {
		return Worktree{}, err
	}
	if path, err = filepath.Abs(path); err != nil {
		return Worktree{}, err
	}
	var added Worktree
	err = r.administer(ctx, func() error {
		switch {
		case r.BranchExists(ctx, branch):
			return fault.New(fault.Conflict, "a branch named %s already exists", branch).
				WithHint("choose another name, or check that branch out with `git worktree add`")
		case exists(path):
			return fault.New(fault.Conflict, "%s already exists", path).WithHint("choose another name")
		}
		if err := r.shared().run(ctx, "branch", "--no-track", "--end-of-options", branch, commit); err != nil {
			return err
		}
		// A failed post-checkout hook fails the command but leaves the worktree.
		err := r.in(r.Here).run(ctx, "worktree", "add", "--quiet", "--", path, branch)
		w, found := r.worktreeAt(path)
		if err == nil && !found {
			err = fault.New(fault.Git, "git made no worktree at %s", path)
		}
		if err != nil {
			return errors.Join(err, r.discard(ctx, w, branch))
		}
		plantWitness(w)
		added = w
		return nil
	})
	return added, err
}

// DiscardWorktree undoes AddWorktree, whatever the worktree holds.
func (r *Repo) DiscardWorktree(ctx context.Context, w Worktree, branch string) error {
	ctx = context.WithoutCancel(ctx)
	return r.administer(ctx, func() error { return r.discard(ctx, w, branch) })
}

// DeleteBranch deletes a branch, unless it has moved on from tip.
func (r *Repo) DeleteBranch(ctx context.Context, name, tip string) error {
	return r.shared().run(ctx, "update-ref", "-d", branchPrefix+name, tip)
}

func (r *Repo) discard(ctx context.Context, w Worktree, branch string) error {
	ctx = context.WithoutCancel(ctx) // an interrupt is one of the reasons to be here
	if w.Root != "" {
		if err := r.shared().run(ctx, "worktree", "remove", "--force", "--force", "--", w.Root); err != nil {
			return err
		}
	}
	return r.shared().run(ctx, "update-ref", "-d", branchPrefix+branch)
}

func (r *Repo) worktreeAt(path string) (Worktree, bool) {
	all, _ := r.Worktrees()
	for _, w := range all {
		if !w.Missing && sameFile(w.Root, path) {
			return w, true
		}
	}
	return Worktree{}, false
}

// administer lets one process at a time add or remove a worktree. Git reads
// every worktree's files as it does either, and dies on a half-written one.
func (r *Repo) administer(ctx context.Context, change func() error) error {
	return r.InTurn(ctx, "worktrees", change)
}

// InTurn calls change while no other process is in a turn of the same name.
func (r *Repo) InTurn(ctx context.Context, name string, change func() error) error {
	lock, err := r.lock(ctx, "td-"+name+".lock")
	if err != nil {
		return err
	}
	return errors.Join(change(), lock.Unlock())
}

// lock waits for a lock file in the git directory, where `git clean` leaves it be.
func (r *Repo) lock(ctx context.Context, name string) (*flock.Flock, error) {
	lock := flock.New(filepath.Join(r.CommonDir, name), flock.SetPermissions(0o666))
	if _, err := lock.TryLockContext(ctx, lockPoll); err != nil {
		return nil, r.writeFailed(err)
	}
	return lock, nil
}

// These locks guard seconds of work, so polling costs nothing, and unlike
// blocking it can be interrupted.
const lockPoll = 20 * time.Millisecond

func (r *Repo) writeFailed(err error) error {
	if errors.Is(err, os.ErrPermission) || errors.Is(err, syscall.EROFS) {
		return fault.New(fault.ReadOnly, "cannot write to the git directory: %w", err).
			WithHint("let the sandbox write to %s, or run this outside it", r.CommonDir)
	}
	return err
}
