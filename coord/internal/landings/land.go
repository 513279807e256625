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
	p = p.Online()
	turn, err := beginTurn(ctx, p, opts)
	if err != nil {
		return api.Landing{}, err
	}
	defer turn.Close()
	turn.landLower = turn.prepareLower
	var landing api.Landing
	if opts.Done {
		landing, err = markUnreviewedDone(ctx, p, ref)
	}
	if err == nil && !landing.Landed {
		landing, err = turn.land(ctx, ref)
	}
	if err != nil {
		return api.Landing{}, err
	}
	return turn.finish(ctx, landing)[0], nil
}

// prepareLower deals with an issue that the one being landed is stacked on. A merge
// brings it along, but a squash would give its work the upper issue's title, so
// there it lands first. In pr mode it gets its own pull request first.
func (turn *landingTurn) prepareLower(ctx context.Context, lower todo.Issue) {
	mode, err := engine.Peek(ctx, turn.p, func(t *engine.Txn) (engine.LandMode, error) { return t.LandMode(), nil })
	if err != nil {
		return // The upper issue's landing meets the same failure.
	}
	if !turn.opts.Squash && mode != engine.LandByPullRequest {
		// If this fails, the lower issue still lands with the upper one.
		_, _ = recogniseOne(ctx, turn.p, lower.ID)
		return
	}
	landing, err := turn.land(ctx, string(lower.ID))
	switch {
	case err == nil && !landing.Landed:
		if !turn.onlyFollows {
			turn.p.Notify(fmt.Sprintf("it is stacked on %s, whose pull request is %s", lower.ID, landing.PullRequest))
		}
	case err == nil:
		turn.p.Notify(fmt.Sprintf("landed %s first, on %s at %.7s", lower.ID, landing.Base, landing.Tip))
	case !errors.Is(err, errHeldBack):
		turn.p.Notify(fmt.Sprintf("%s could not land first: %s", lower.ID, err))
	}
}

// LandAll tries every waiting issue, and goes round again for as long as a round
// lands something. An issue that fails has its Error set, and does not stop the others.
func LandAll(ctx context.Context, p *engine.Project, opts api.LandRequest) ([]api.Landing, error) {
	return landWaiting(ctx, p, opts, nil, (*landingTurn).landRound)
}

// LandBatch is like LandAll, but checks the issues together, and moves their base once.
// Given refs, it takes only those of them that wait to land.
func LandBatch(ctx context.Context, p *engine.Project, opts api.LandRequest, refs ...string) ([]api.Landing, error) {
	if opts.Done {
		return nil, fault.New(fault.Usage, "work is marked as landed one issue at a time")
	}
	return landWaiting(ctx, p, opts, refs, (*landingTurn).landRoundInBatches)
}

// roundOfLandings is a way to give each of some issues one turn.
type roundOfLandings func(*landingTurn, context.Context, []todo.Issue) landingRound

func landWaiting(
	ctx context.Context, p *engine.Project, opts api.LandRequest, refs []string, landRound roundOfLandings,
) ([]api.Landing, error) {
	p = p.Online()
	turn, err := beginTurn(ctx, p, opts)
	if err != nil {
		return nil, err
	}
	defer turn.Close()
	waiting, err := engine.Read(ctx, p, func(t *engine.Txn) ([]todo.Issue, error) { return waitingAmong(t, refs) })
	if err != nil {
		return nil, err
	}
	landings := []api.Landing{}
	for len(waiting) > 0 && ctx.Err() == nil {
		round := landRound(turn, ctx, waiting)
		landings = append(landings, round.settled...)
		// What has just landed may be what the others wait for, or may mend the check.
		if !slices.ContainsFunc(round.settled, func(landing api.Landing) bool { return landing.Landed }) {
			landings = append(landings, round.refusals...)
			break
		}
		waiting = round.heldBack
	}
	return turn.finish(ctx, landings...), ctx.Err()
}

// waitingAmong lists those of some issues that wait to land, or with no refs, all that do.
func waitingAmong(t *engine.Txn, refs []string) ([]todo.Issue, error) {
	named := map[todo.ID]bool{}
	for _, ref := range refs {
		issue, err := t.FindIssue(ref)
		if err != nil {
			return nil, err
		}
		named[issue.ID] = true
	}
	unwanted := func(issue todo.Issue) bool { return len(refs) > 0 && !named[issue.ID] }
	return slices.DeleteFunc(t.AwaitingLanding(), unwanted), nil
}

func notLanded(issue todo.Issue, why error) api.Landing {
	return api.Landing{
		ID: issue.ID, Commit: issue.Submission.Commit, PullRequest: issue.PullRequest, Error: fault.From(why),
	}
}

// landingRound is the outcome of giving each waiting issue one turn.
type landingRound struct {
	// settled are the outcomes that another round would not change.
	settled []api.Landing
	// heldBack are the issues to try again, and refusals are their outcomes so far.
	heldBack []todo.Issue
	refusals []api.Landing
}

func (turn *landingTurn) landRoundInBatches(ctx context.Context, waiting []todo.Issue) landingRound {
	batched, rest := turn.landBatches(ctx, waiting)
	round := turn.landRound(ctx, rest)
	round.settled = append(batched, round.settled...)
	return round
}

func (turn *landingTurn) landRound(ctx context.Context, waiting []todo.Issue) landingRound {
	var round landingRound
	landOne := func(ctx context.Context, issue todo.Issue) {
		landing, err := turn.land(ctx, string(issue.ID))
		// It waited when the command began. If it has landed since, an earlier issue
		// of this run brought it along, and to the user that is no repeat.
		landing.Repeated = false
		if err != nil {
			landing = notLanded(issue, err)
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
