package waiting

import (
	"context"
	"slices"
	"time"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/planning"
	"github.com/tandem/tandem/coord/internal/reviewing"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/todo"
)

// Verdict waits until an issue is approved, rejected, or closed without review.
// No ref means the caller's focus.
func Verdict(ctx context.Context, p *engine.Project, ref string, limit time.Duration) (api.WaitResult, error) {
	return issue(ctx, p, ref, limit, func(t *engine.Txn, first, issue *todo.Issue) (api.WaitResult, bool) {
		// The implementer may have submitted again before this look.
		judged := issue.Rework || !issue.ReviewedAt.Equal(first.ReviewedAt)
		if !judged && issue.Status != todo.Closed {
			return api.WaitResult{}, false
		}
		for _, entry := range slices.Backward(t.Entries().Of(issue.ID)) {
			switch decision, closed := entry.Verdict.Decision, issue.Status == todo.Closed; {
			case decision == review.Approved && (!closed || entry.At.Equal(issue.ClosedAt)):
				return api.WaitResult{Event: string(api.Approved), Reason: entry.Text}, true
			case decision == review.Rejected && !closed:
				return api.WaitResult{Event: string(api.Rejected), Reason: entry.Text}, true
			}
		}
		return api.WaitResult{Event: string(issue.Status), Reason: string(issue.OutcomeTag)}, true
	})
}

// Status waits until an issue has a status.
func Status(ctx context.Context, p *engine.Project, ref string, status todo.Status, limit time.Duration) (api.WaitResult, error) {
	return issue(ctx, p, ref, limit, func(_ *engine.Txn, _, issue *todo.Issue) (api.WaitResult, bool) {
		return api.WaitResult{Event: string(status)}, issue.Status == status
	})
}

// Landing waits until an issue's code has landed, or it is closed with none to land.
func Landing(ctx context.Context, p *engine.Project, ref string, limit time.Duration) (api.WaitResult, error) {
	return issue(ctx, p, ref, limit, func(_ *engine.Txn, _, issue *todo.Issue) (api.WaitResult, bool) {
		if issue.Landing == todo.Landed {
			return api.WaitResult{Event: string(todo.Landed)}, true
		}
		return api.WaitResult{Event: string(todo.Closed)}, issue.Settled()
	})
}

// issue gives happened the issue as the wait first saw it, and as it is.
func issue(ctx context.Context, p *engine.Project, ref string, limit time.Duration, happened func(t *engine.Txn, first, issue *todo.Issue) (api.WaitResult, bool)) (api.WaitResult, error) {
	first, err := engine.Read(ctx, p, func(t *engine.Txn) (todo.Issue, error) { return t.FindIssueOrFocus(ref) })
	if err != nil {
		return api.WaitResult{}, err
	}
	return engine.RetryUntil(ctx, p, limit, fault.WrongStatus, func() (api.WaitResult, error) {
		return engine.Read(ctx, p, func(t *engine.Txn) (api.WaitResult, error) {
			issue, err := t.FindIssue(string(first.ID))
			if err != nil {
				return api.WaitResult{}, err
			}
			news, done := happened(t, &first, &issue)
			if !done {
				return api.WaitResult{}, fault.New(fault.WrongStatus, "%s is still %s", issue.ID, issue.Status)
			}
			news.ID, news.Status, news.Issue = issue.ID, issue.Status, issue
			return news, nil
		})
	})
}

// Ready waits until [Claims.Next] has an issue to offer.
func Ready(ctx context.Context, p *engine.Project, pick api.Pick, limit time.Duration) (todo.Issue, error) {
	return engine.RetryUntil(ctx, p, limit, fault.NothingReady, func() (todo.Issue, error) { return planning.Next(ctx, p, pick) })
}

// Claim waits until [Claims.ClaimNext] gets an issue.
func Claim(ctx context.Context, p *engine.Project, pick api.Pick, limit time.Duration) (api.Result, error) {
	return engine.RetryUntil(ctx, p, limit, fault.NothingReady, func() (api.Result, error) {
		// Look before writing, so that idle agents do not queue for the lock at every change.
		if _, err := planning.Next(ctx, p, pick); err != nil {
			return api.Result{}, err
		}
		return planning.ClaimNext(ctx, p, pick)
	})
}

// Reviewable waits until there are issues that the caller may approve.
func Reviewable(ctx context.Context, p *engine.Project, limit time.Duration) ([]todo.Issue, error) {
	return engine.RetryUntil(ctx, p, limit, fault.NothingReady, func() ([]todo.Issue, error) {
		issues, err := reviewing.Reviewable(ctx, p)
		if err == nil && len(issues) == 0 {
			err = fault.New(fault.NothingReady, "no issue waits for your review")
		}
		return issues, err
	})
}
