package waiting

import (
	"context"
	"time"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/landings"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/rules/pullrequest"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/todo"
)

// Landing waits until an issue's code has landed, or it is closed with none to land. In pr mode it asks after the
// issue's pull request, and fails if that sends the work back: often it is the caller who has to mend it.
func Landing(ctx context.Context, p *engine.Project, ref string, limit time.Duration) (api.WaitResult, error) {
	follower := requestFollower{p: p, giveUpAt: time.Now().Add(max(limit, shortestFollow))}
	wasProposed := false
	met := func(t *engine.Txn, first, issue *todo.Issue) (api.WaitResult, bool) {
		wasProposed = wasProposed || awaitsRequest(first) || awaitsRequest(issue)
		switch {
		case issue.Landing == todo.Landed:
			return api.WaitResult{Event: string(todo.Landed)}, true
		case wasProposed && issue.Rework:
			return latestVerdict(t, issue), true
		default:
			return api.WaitResult{Event: string(todo.Closed)}, issue.Settled()
		}
	}
	result, err := waitForIssueAfter(ctx, p, ref, limit, follower.followIfDue, met)
	if err != nil || result.Event != string(api.Rejected) {
		return result, err
	}
	round := review.Round{Reason: result.Reason, Points: result.Points}
	return api.WaitResult{}, fault.New(fault.ChangesRequested, "%s %s", result.ID, round).
		WithHint("its implementer mends it, then: td review %s", result.ID)
}

func awaitsRequest(issue *todo.Issue) bool {
	return issue.Landing == todo.AwaitsLanding && issue.PullRequest != ""
}

// shortestFollow is the time that even a wait with a short limit gives the forge to answer once.
const shortestFollow = 20 * time.Second

// requestFollower asks after a pull request during a wait, less and less often.
type requestFollower struct {
	p        *engine.Project
	giveUpAt time.Time
	asked    int
	dueAt    time.Time
	// told is the last failure or caution that the caller was told of.
	told string
}

func (f *requestFollower) followIfDue(ctx context.Context, id todo.ID) {
	if time.Now().Before(f.dueAt) {
		return
	}
	ctx, cancel := context.WithDeadline(ctx, f.giveUpAt)
	defer cancel()
	followed, err := landings.Follow(ctx, f.p, id)
	if followed.Asked {
		f.asked++
		f.dueAt = time.Now().Add(pullrequest.Pause(f.asked))
	}
	amiss := followed.Caution
	// The wait itself reports work that was sent back. It outlasts any other failure.
	sentBack := fault.Is(err, fault.ChangesRequested) || fault.Is(err, fault.CheckFailed) ||
		fault.Is(err, fault.MergeConflict)
	if err != nil && !sentBack {
		amiss = err.Error()
	}
	if amiss == "" || amiss == f.told || ctx.Err() != nil {
		return
	}
	f.told = amiss
	f.p.Notify("still waiting: " + amiss)
}
