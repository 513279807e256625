package git

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/sys/disk"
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
	path, err = filepath.Abs(path)
	if err != nil {
		return Worktree{}, err
	}
	var added Worktree
	err = r.withWorktreesLocked(ctx, func() (err error) {
		added, err = r.addWorktree(ctx, path, branch, commit)
		return err
	})
	return added, err
}

func (r *Repo) addWorktree(ctx context.Context, path, branch, commit string) (Worktree, error) {
	if r.BranchExists(ctx, branch) {
		return Worktree{}, fault.New(fault.Conflict, "a branch named %s already exists", branch).
			WithHint("choose another name, or check that branch out with `git worktree add`")
	}
	if disk.Occupied(path) {
		return Worktree{}, fault.New(fault.Conflict, "%s already exists", path).WithHint("choose another name")
	}
	if err := r.shared().run(ctx, "branch", "--no-track", "--end-of-options", branch, commit); err != nil {
		return Worktree{}, err
	}
	// A failed post-checkout hook fails the command but leaves the worktree, so it is looked for either way.
	err := r.in(r.Here).run(ctx, "worktree", "add", "--quiet", "--", path, branch)
	added, found := r.worktreeAt(path)
	if err == nil && !found {
		err = fault.New(fault.Git, "git made no worktree at %s", path)
	}
	if err != nil {
		return Worktree{}, errors.Join(err, r.discard(ctx, added, branch))
	}
	createWitness(added)
	return added, nil
}

// DiscardWorktree undoes AddWorktree, whatever the worktree holds.
func (r *Repo) DiscardWorktree(ctx context.Context, w Worktree, branch string) error {
	ctx = context.WithoutCancel(ctx)
	return r.withWorktreesLocked(ctx, func() error { return r.discard(ctx, w, branch) })
}

func (r *Repo) discard(ctx context.Context, w Worktree, branch string) error {
	ctx = context.WithoutCancel(ctx) // Ctrl-C may be why the worktree is discarded, and must not stop that too.
	if w.Root != "" {
		if err := r.shared().run(ctx, "worktree", "remove", "--force", "--force", "--", w.Root); err != nil {
			return err
		}
	}
	return r.shared().run(ctx, "update-ref", "-d", branchPrefix+branch)
}
