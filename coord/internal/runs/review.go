package runs

import (
	"context"
	"fmt"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/reviewing"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/internal/rules/attempt"
	"github.com/tandem/tandem/todo"
)

// Review carries out a reviewer's attempt: it calls agent in a throw-away checkout of the submitted commit, and
// then looks in the timeline for the verdict.
func (r *Run) Review(
	ctx context.Context, a attempt.Attempt, agent func(attempt.Briefing) attempt.Ending,
) (attempt.Attempt, error) {
	if _, err := r.fetchSubmission(ctx, a); err != nil {
		return r.concludeReview(ctx, a, endingOf(ctx, err))
	}
	stale, err := r.wentStale(ctx, a)
	if stale {
		return r.concludeReview(ctx, a, attempt.Ending{Outcome: attempt.Overtaken, Reason: staleReason})
	}
	var ending *attempt.Ending
	if err == nil {
		err = r.p.Repo.Try(ctx, a.Commit, func(checkout git.Trial) error {
			briefing, err := r.briefReviewer(ctx, a, checkout.Root)
			if err == nil {
				ending = new(agent(briefing))
			}
			return err
		})
	}
	// Once the reviewer has run, a checkout that could not be removed says nothing of its review.
	if ending == nil {
		ending = new(endingOf(ctx, err))
	}
	return r.concludeReview(ctx, a, *ending)
}

// wentStale reports whether a submission has gone stale since its check, so that nobody could approve it.
func (r *Run) wentStale(ctx context.Context, a attempt.Attempt) (bool, error) {
	moved, err := engine.Read(ctx, r.p, func(t *engine.Txn) (bool, error) {
		issue, _ := t.Issues().Get(a.Issue)
		tip, err := t.TipOf(&issue)
		return tip.Commit != a.Commit, err
	})
	if err != nil || !moved {
		return false, err
	}
	assessed, err := reviewing.Assess(ctx, r.p, string(a.Issue))
	return assessed.Stale, err
}

func (r *Run) briefReviewer(ctx context.Context, a attempt.Attempt, dir string) (attempt.Briefing, error) {
	reviewer, err := r.as(ctx, a, dir)
	if err != nil {
		return attempt.Briefing{}, err
	}
	b, err := r.brief(ctx, reviewer, a)
	if err != nil {
		return b, err
	}
	diff, err := reviewing.Diff(ctx, reviewer, api.DiffRequest{Issue: string(a.Issue)})
	b.From, b.Patch = diff.From, diff.Patch
	for _, file := range diff.Files {
		b.Files = append(b.Files, fmt.Sprintf("%s +%d -%d", file.Path, file.Additions, file.Deletions))
	}
	return b, err
}

func (r *Run) concludeReview(ctx context.Context, a attempt.Attempt, ending attempt.Ending) (attempt.Attempt, error) {
	reviewer, err := r.as(context.WithoutCancel(ctx), a, r.p.Dir)
	if err != nil {
		return a, err
	}
	return r.advance(ctx, reviewer, a, func(t *engine.Txn, issue *todo.Issue, a *attempt.Attempt) error {
		a.Usage = ending.Usage
		a.Outcome, a.Reason = a.AfterReview(entriesDuring(t, issue, *a), stillSubmitted(issue, *a), ending)
		switch a.Outcome {
		case attempt.Overtaken:
			return sendBack(t, issue, a.Reason)
		case attempt.Rejected:
			return blockIfOnBase(t, issue, a, t.Attempts().Of(a.Issue).Last(attempt.Work))
		default:
			return nil
		}
	})
}
