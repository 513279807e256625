package doctor

import (
	"context"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/commithook"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/text"
)

// checkGuard has nothing to say in a repository that does not use the guard.
func checkGuard(ctx context.Context, p *engine.Project) []api.Finding {
	if p.Repo == nil {
		return nil
	}
	hooks, err := commithook.AllHooks(ctx, p)
	switch {
	case !commithook.GuardWanted(p, hooks...):
		return nil
	case err != nil:
		return []api.Finding{failed(commithook.GuardCheck, err)}
	}
	if gaps := commithook.GuardGaps(hooks); len(gaps) > 0 {
		return gaps
	}
	return []api.Finding{finding(commithook.GuardCheck, api.HealthOK, "commits are checked in %s", text.Count(len(hooks), "worktree"))}
}
