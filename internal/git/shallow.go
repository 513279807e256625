package git

import (
	"context"
	"path/filepath"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/sys/disk"
)

// isShallow reports whether history was cut short, as `git fetch --depth` does.
func (r *Repo) isShallow() bool { return disk.Exists(filepath.Join(r.CommonDir, "shallow")) }

// RequireHistory fails if this is a shallow clone that lacks the point where a
// commit left its base.
func (r *Repo) RequireHistory(ctx context.Context, baseTip, commit string) error {
	if baseTip == "" || !r.isShallow() {
		return nil
	}
	fork, err := r.ForkPoint(ctx, commit, baseTip)
	if err != nil || fork != "" {
		return err
	}
	return historyMissing(commit)
}

func historyMissing(commit string) error {
	return fault.New(fault.Git, "cannot tell how to merge %.7s: in this shallow clone, it and its base have %w",
		commit, errNoForkPoint).WithHint("fetch the rest of the history, then try again: git fetch --unshallow")
}
