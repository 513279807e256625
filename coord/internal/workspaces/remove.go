package workspaces

import (
	"context"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/landings"
	"github.com/tandem/tandem/coord/internal/teardown"
	"github.com/tandem/tandem/internal/rules/removal"
	"github.com/tandem/tandem/session"
)

// Remove deletes a workspace's directory. Without force it refuses one that might hold work, or
// that a live agent is in. A branch with unmerged work is never deleted.
func Remove(ctx context.Context, p *engine.Project, ref string, force bool) (api.Removal, error) {
	s, err := engine.FindCheckout(ctx, p, ref)
	if err != nil {
		return api.Removal{}, err
	}
	request := removal.Named
	if force {
		request = removal.Forced
	}
	if _, err := landings.Recognise(ctx, p); err != nil {
		return api.Removal{}, err
	}
	return teardown.Remove(ctx, p, s, request, false)
}

// Prune removes the workspaces that are finished with, and forgets those that are known to have been
// deleted by hand. It leaves alone the worktrees that Tandem has no part in. With dryRun it only
// says what it would do.
func Prune(ctx context.Context, p *engine.Project, dryRun bool) ([]api.Removal, error) {
	l, err := p.Layout(ctx)
	if err == nil && !dryRun {
		_, err = landings.Recognise(ctx, p)
	}
	if err != nil {
		return nil, err
	}
	sites, err := l.Checkouts(ctx)
	if err != nil {
		return nil, err
	}
	removals := []api.Removal{}
	for _, s := range sites {
		managed := l.Records[s.Key].Name != "" && s.HasOwnBranch()
		if s.Key != session.MainWorktree && (s.Missing || managed) {
			removals = append(removals, teardown.Retire(ctx, p, s, dryRun))
		}
	}
	if dryRun {
		return removals, nil
	}
	return engine.Write(ctx, p, "workspace prune", func(t *engine.Txn) ([]api.Removal, error) {
		for _, record := range t.Workspaces().All() {
			if _, ok := p.Repo.Worktree(string(record.Worktree)); !ok {
				teardown.ForgetWorkspace(t, record.Worktree)
			}
		}
		return removals, nil
	})
}
