package landings

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/todo"
)

// Land waits for its turn, lands one issue after those that it is stacked on, and
// removes its workspace if asked to.
func Land(ctx context.Context, p *engine.Project, ref string, opts api.LandRequest) (api.Landing, error) {
	turn, err := beginTurn(ctx, p, opts)
	if err != nil {
		return api.Landing{}, err
	}
	defer turn.Close()
	turn.landLower = turn.prepareLower
	landing, err := turn.land(ctx, ref)
	if err != nil {
		return api.Landing{}, err
	}
	return turn.tidy(ctx, landing)[0], nil
}

// prepareLower deals with an issue that the one being landed is stacked on. A merge
// brings it along, but a squash would give its work the upper issue's title, so
// there it lands first.
func (turn *landingTurn) prepareLower(ctx context.Context, lower todo.Issue) {
	if !turn.opts.Squash {
		// If this fails, the lower issue still lands with the upper one.
		_, _ = recogniseOne(ctx, turn.p, lower.ID)
		return
	}
	landing, err := turn.land(ctx, string(lower.ID))
	switch {
	case err == nil:
		turn.p.Notify(fmt.Sprintf("landed %s first, on %s at %.7s", lower.ID, landing.Base, landing.Tip))
	case !errors.Is(err, errHeldBack):
		turn.p.Notify(fmt.Sprintf("%s could not land first: %s", lower.ID, err))
	}
}

// LandAll tries every waiting issue, and goes round again for as long as a round
// lands something. An issue that fails has its Error set, and does not stop the others.
func LandAll(ctx context.Context, p *engine.Project, opts api.LandRequest) ([]api.Landing, error) {
	turn, err := beginTurn(ctx, p, opts)
	if err != nil {
		return nil, err
	}
	defer turn.Close()
	waiting, err := engine.Read(ctx, p, func(t *engine.Txn) ([]todo.Issue, error) { return t.AwaitingLanding(), nil })
	if err != nil {
		return nil, err
	}
	landings := []api.Landing{}
	for len(waiting) > 0 && ctx.Err() == nil {
		round := turn.landRound(ctx, waiting)
		landings = append(landings, round.settled...)
		// What has just landed may be what the others wait for, or may mend the check.
		if !slices.ContainsFunc(round.settled, func(landing api.Landing) bool { return landing.Landed }) {
			landings = append(landings, round.refusals...)
			break
		}
		waiting = round.heldBack
	}
	return turn.tidy(ctx, landings...), ctx.Err()
}

// landingRound is the outcome of giving each waiting issue one turn.
type landingRound struct {
	// settled are the outcomes that another round would not change.
	settled []api.Landing
	// heldBack are the issues to try again, and refusals are their outcomes so far.
	heldBack []todo.Issue
	refusals []api.Landing
}

func (turn *landingTurn) landRound(ctx context.Context, waiting []todo.Issue) landingRound {
	var round landingRound
	landOne := func(ctx context.Context, issue todo.Issue) {
		landing, err := turn.land(ctx, string(issue.ID))
		// It waited when the command began. If it has landed since, an earlier issue
		// of this run brought it along, and to the user that is no repeat.
		landing.Repeated = false
		if err != nil {
			landing = api.Landing{ID: issue.ID, Commit: issue.Submission.Commit, Error: fault.From(err)}
		}
		if errors.Is(err, errHeldBack) || fault.Is(err, fault.CheckBroken) {
			round.heldBack = append(round.heldBack, issue)
			round.refusals = append(round.refusals, landing)
		} else {
			round.settled = append(round.settled, landing)
		}
	}
	for _, issue := range waiting {
		delete(turn.tried, issue.ID)
	}
	turn.landLower = landOne
	for _, issue := range waiting {
		if !turn.tried[issue.ID] {
			landOne(ctx, issue)
		}
	}
	return round
}
