package workspaces

import (
	"context"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/landings"
	"github.com/tandem/tandem/coord/internal/teardown"
	"github.com/tandem/tandem/internal/rules/removal"
)

// Remove removes the workspace that ref names. Work that was merged by other means
// is recorded first, so that it does not keep the workspace.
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

// Prune tries to remove each workspace that Tandem knows, and each worktree whose
// directory is missing. Then it drops the records of those that git no longer has.
func Prune(ctx context.Context, p *engine.Project, dryRun bool) ([]api.Removal, error) {
	l, err := p.Layout(ctx)
	if err != nil {
		return nil, err
	}
	if !dryRun {
		if _, err := landings.Recognise(ctx, p); err != nil {
			return nil, err
		}
	}
	checkouts, err := l.Checkouts(ctx)
	if err != nil {
		return nil, err
	}
	removals := []api.Removal{}
	for _, s := range checkouts {
		managed := l.Records[s.Key].Name != "" && s.HasOwnBranch()
		if !s.Key.IsMain() && (s.Missing || managed) {
			removals = append(removals, teardown.Retire(ctx, p, s, dryRun))
		}
	}
	if dryRun {
		return removals, nil
	}
	return engine.Write(ctx, p, "workspace prune", func(t *engine.Txn) ([]api.Removal, error) {
		for _, record := range t.Workspaces().All() {
			if p.IsGone(record.Worktree) {
				teardown.ForgetWorkspace(t, record.Worktree)
			}
		}
		return removals, nil
	})
}
