package runs

import (
	"context"
	"io"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/checking"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/reviewing"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/rules/attempt"
	"github.com/tandem/tandem/todo"
)

const staleReason = "its branch has moved since it was submitted, so it must be submitted again"

// Check tries a submission merged with its base. A conflict or a failure sends it back before any reviewer is paid
// to read it, unless the base fails too. output receives what land.check prints.
func (r *Run) Check(ctx context.Context, a attempt.Attempt, output io.Writer) (attempt.Attempt, error) {
	check, err := r.fetchAndCheck(ctx, a, output)
	var assessed api.Assessment
	if err == nil && check.Error == nil {
		assessed, err = reviewing.Assess(ctx, r.p, string(a.Issue))
	}
	return r.advance(ctx, r.p, a, func(t *engine.Txn, issue *todo.Issue, a *attempt.Attempt) error {
		switch {
		case !stillSubmitted(issue, *a):
			a.Outcome, a.Reason = attempt.Withdrawn, "the commit was judged, replaced or withdrawn meanwhile"
			return nil
		case err != nil:
			return endAs(endingOf(ctx, err))(t, issue, a)
		case check.Error != nil:
			return noteFailure(t, issue, a, check.Error)
		case assessed.Stale:
			a.Outcome, a.Reason = attempt.Overtaken, staleReason
			return sendBack(t, issue, staleReason)
		default:
			a.Outcome, a.Warnings = attempt.Passed, assessed.Warnings()
			return nil
		}
	})
}

func (r *Run) fetchAndCheck(ctx context.Context, a attempt.Attempt, output io.Writer) (api.Check, error) {
	worktree, err := r.fetchSubmission(ctx, a)
	if err != nil {
		return api.Check{}, err
	}
	if _, err := r.fetchBase(ctx, worktree); err != nil {
		return api.Check{}, err
	}
	return checking.Check(ctx, r.p, api.CheckRequest{Issue: string(a.Issue), Output: output})
}

func noteFailure(t *engine.Txn, issue *todo.Issue, a *attempt.Attempt, failure *fault.Error) error {
	a.Reason = failure.Message
	switch failure.Code {
	case fault.CheckBroken:
		a.Outcome = attempt.RedBase
		return nil
	case fault.MergeConflict:
		tip, err := baseTip(t, issue.Submission.Worktree)
		if err != nil {
			return err
		}
		a.Outcome = t.Attempts().Of(issue.ID).OutcomeOfConflict(tip)
	default:
		a.Outcome = attempt.Failed
	}
	return sendBack(t, issue, failure.Message)
}
