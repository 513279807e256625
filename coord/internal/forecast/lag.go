package forecast

import (
	"context"
	"fmt"

	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/submissions"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/workspace"
)

// Lag says whether a linked worktree is behind its base, and whether its commits conflict with that. One that is not
// behind usually costs no child process, and one that is costs them once for each pair of commits.
func Lag(t *engine.Txn, worktree session.Worktree) (workspace.Lag, error) {
	lag, err := lagOf(t, worktree)
	if fault.Is(err, fault.Git) {
		return workspace.Lag{}, nil // as in a shallow clone, which is no reason to withhold a briefing
	}
	return lag, err
}

func lagOf(t *engine.Txn, worktree session.Worktree) (workspace.Lag, error) {
	repo := t.Project.Repo
	if repo == nil || worktree.IsMain() {
		return workspace.Lag{}, nil
	}
	at, err := t.Head(worktree)
	if err != nil || at.Commit == "" {
		return workspace.Lag{}, err
	}
	base, err := submissions.BaseOf(t, worktree)
	if err != nil || base.Tip == "" || repo.PlainlyHas(at.Commit, base.Tip) {
		return workspace.Lag{}, err
	}
	key := fmt.Sprintln("lag", at.Commit, base.Name(), base.Tip, base.Squashed)
	return engine.Memoised(t, key, func() (workspace.Lag, error) {
		return engine.Fact(t, key, func(ctx context.Context) (workspace.Lag, error) {
			ahead, behind, err := repo.AheadBehind(ctx, at.Commit, base.Tip)
			if err != nil || behind == 0 {
				return workspace.Lag{}, err
			}
			lag := workspace.Lag{Base: base.Name(), Behind: behind}
			if ahead == 0 {
				return lag, nil
			}
			merge, err := repo.PreviewMerge(ctx, base.Base, at.Commit)
			lag.Conflicts = merge.Conflicts
			return lag, err
		})
	})
}
