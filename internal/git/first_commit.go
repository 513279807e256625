package git

import (
	"context"

	"github.com/tandem/tandem/internal/fault"
)

// FirstCommit returns the commit that the default branch began with, which is the same in every full clone.
func (r *Repo) FirstCommit(ctx context.Context) (string, error) {
	if r.isShallow() {
		return "", fault.New(fault.Git, "this is a shallow clone, so its first commit is not known")
	}
	// A clone that was made with --branch may have the default branch only as the remote's.
	tips := []string{"refs/remotes/origin/HEAD"}
	if branch, err := r.DefaultBranch(ctx); err == nil {
		tips = append(tips, "refs/heads/"+branch)
	}
	for _, tip := range append(tips, "HEAD") {
		first, err := r.shared().line(ctx, "rev-list", "--max-parents=0", "--first-parent", tip, "--")
		if err == nil && first != "" {
			return first, nil
		}
	}
	return "", fault.New(fault.Git, "this repository has no commit yet")
}
