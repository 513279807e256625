package landings

import (
	"context"
	"fmt"
	"slices"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/teardown"
	"github.com/tandem/tandem/todo"
)

// finish does what comes after a turn's landings. They stand, whatever becomes of it.
func (turn *landingTurn) finish(ctx context.Context, landings ...api.Landing) []api.Landing {
	seen := map[string]bool{}
	for _, landing := range landings {
		if !landing.Landed || seen[landing.Base] {
			continue
		}
		seen[landing.Base] = true
		if err := turn.catchUp(ctx, landing.Base); err != nil {
			turn.p.Notify(fmt.Sprintf("the local %s stays behind its upstream until you git pull: %s", landing.Base, err))
		}
	}
	if len(seen) > 0 {
		stopSharing(ctx, turn.p)
	}
	return turn.tidy(ctx, landings...)
}

// tidy removes the landed issues' workspaces, if that was asked for and loses
// nothing. One that several issues share is reported with the last of them.
func (turn *landingTurn) tidy(ctx context.Context, landings ...api.Landing) []api.Landing {
	seen := map[string]bool{}
	for i, result := range slices.Backward(landings) {
		if !turn.opts.Remove || !result.Landed {
			continue
		}
		s, err := turn.checkoutOf(ctx, result.ID)
		if err == nil && s.HasOwnBranch() && !seen[s.ID] {
			seen[s.ID] = true
			landings[i].Workspace = new(teardown.Retire(ctx, turn.p, s, false))
		}
	}
	return landings
}

// checkoutOf reads the one worktree that has an issue's code. It is the zero Checkout if that is not here.
func (turn *landingTurn) checkoutOf(ctx context.Context, id todo.ID) (engine.Checkout, error) {
	var layout *engine.Layout
	issue, err := engine.Peek(ctx, turn.p, func(t *engine.Txn) (todo.Issue, error) {
		layout = t.Layout()
		return t.FindIssue(string(id))
	})
	if err != nil {
		return engine.Checkout{}, err
	}
	w, found := turn.p.ListedWorktree(engine.WorktreeOf(&issue))
	if !found {
		return engine.Checkout{}, nil
	}
	return layout.CheckoutOf(ctx, w)
}
