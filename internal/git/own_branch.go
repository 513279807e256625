package git

import (
	"cmp"
	"context"

	"github.com/tandem/tandem/internal/fault"
)

// ReturnTo puts a worktree back on a branch that it has left, and moves that branch up to the commit that it is at.
// It changes no file. It refuses if that would drop a commit from the branch.
func (r *Repo) ReturnTo(ctx context.Context, w Worktree, branch string) error {
	current, err := r.Branch(ctx, w)
	if err != nil || current == branch {
		return err
	}
	// A rebase is on no branch until it ends, and then returns by itself.
	if stopped, _ := r.stoppedCommand(ctx, w.GitDir); stopped != "" && stopped != "merge" {
		return nil
	}
	git, ref := r.in(w), "refs/heads/"+branch
	dropsCommits := r.BranchExists(ctx, branch) && git.run(ctx, "merge-base", "--is-ancestor", ref, "HEAD") != nil
	if dropsCommits {
		return fault.New(fault.UnmergedWork, "the worktree is on %s; put the work on its own branch, %s",
			cmp.Or(current, "no branch"), branch)
	}
	if err := git.run(ctx, "branch", "--force", "--no-track", "--", branch, "HEAD"); err != nil {
		return err
	}
	return git.run(ctx, "symbolic-ref", "HEAD", ref)
}
