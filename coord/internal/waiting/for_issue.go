package waiting

import (
	"context"
	"slices"
	"time"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/landings"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/todo"
)

// Verdict waits until an issue is approved, rejected, or closed without review. No verdict can come on an issue that
// is not submitted, so if the caller has asked about that, it waits for the answer.
func Verdict(ctx context.Context, p *engine.Project, ref string, limit time.Duration) (api.WaitResult, error) {
	asking, err := engine.Read(ctx, p, func(t *engine.Txn) (bool, error) {
		issue, err := t.FindIssueOrFocus(ref)
		if err != nil {
			return false, err
		}
		asking := awaitsAnswer(t, &issue)
		withholdResult(t, &issue, asking)
		return asking, nil
	})
	if err != nil {
		return api.WaitResult{}, err
	}
	if asking {
		return Answer(ctx, p, ref, limit)
	}
	return waitForIssue(ctx, p, ref, limit, func(t *engine.Txn, first, issue *todo.Issue) (api.WaitResult, bool) {
		// Rework alone is not enough: between two looks, the issue may have been
		// rejected and submitted again. Then only the time of its review has changed.
		judged := issue.Rework || !issue.ReviewedAt.Equal(first.ReviewedAt)
		if !judged && issue.Status != todo.Closed {
			return api.WaitResult{}, false
		}
		return latestVerdict(t, issue), true
	})
}

// withholdResult keeps a verdict or an answer that came before the wait from being told as news, since the wait is
// about to end with it.
func withholdResult(t *engine.Txn, issue *todo.Issue, asking bool) {
	if asking {
		_, _ = answerOf(t, issue) // it fails while there is no answer, and so nothing to withhold
	} else if issue.Rework || issue.Status == todo.Closed {
		latestVerdict(t, issue)
	}
}

// latestVerdict reports an issue's latest verdict. For a closed issue only the approval
// that closed it counts, and if there is none it reports how the issue was closed.
func latestVerdict(t *engine.Txn, issue *todo.Issue) api.WaitResult {
	closed := issue.Status == todo.Closed
	timeline := t.Entries().Of(issue.ID)
	for _, entry := range slices.Backward(timeline) {
		decision := entry.Verdict.Decision
		closedIt := decision == review.Approved && entry.At.Equal(issue.ClosedAt)
		if closed && !closedIt {
			continue
		}
		switch decision {
		case review.Approved:
			t.Shows(entry.ID)
			return api.WaitResult{Event: string(api.Approved), Reason: entry.Text}
		case review.Rejected:
			t.Shows(entry.ID)
			return api.WaitResult{Event: string(api.Rejected), Reason: entry.Text, Points: journal.LastRound(timeline).Points}
		}
	}
	return api.WaitResult{Event: string(issue.Status), Reason: string(issue.OutcomeTag)}
}

// Status waits until an issue has a status.
func Status(
	ctx context.Context, p *engine.Project, ref string, status todo.Status, limit time.Duration,
) (api.WaitResult, error) {
	return waitForIssue(ctx, p, ref, limit, func(_ *engine.Txn, _, issue *todo.Issue) (api.WaitResult, bool) {
		return api.WaitResult{Event: string(status)}, issue.Status == status
	})
}

// condition reports whether a wait is over, and what happened. It is given the issue
// as the wait first saw it, and as it is now.
type condition func(t *engine.Txn, first, issue *todo.Issue) (api.WaitResult, bool)

// waitForIssue looks at an issue after each change to the project, until a condition
// is met. The empty ref means the caller's focus.
func waitForIssue(
	ctx context.Context, p *engine.Project, ref string, limit time.Duration, met condition,
) (api.WaitResult, error) {
	return waitForIssueAfter(ctx, p, ref, limit, func(context.Context, todo.ID) {}, met)
}

// waitForIssueAfter is waitForIssue with something to do before each look.
func waitForIssueAfter(
	ctx context.Context, p *engine.Project, ref string, limit time.Duration,
	prepare func(context.Context, todo.ID), met condition,
) (api.WaitResult, error) {
	first, err := engine.Read(ctx, p, func(t *engine.Txn) (todo.Issue, error) { return t.FindIssueOrFocus(ref) })
	if err != nil {
		return api.WaitResult{}, err
	}
	look := func(t *engine.Txn) (api.WaitResult, error) {
		issue, err := t.FindIssue(string(first.ID))
		if err != nil {
			return api.WaitResult{}, err
		}
		result, done := met(t, &first, &issue)
		if !done {
			return api.WaitResult{}, fault.New(fault.WrongStatus, "%s is still %s", issue.ID, issue.Status)
		}
		result.ID = issue.ID
		result.Status = issue.Status
		result.Issue = issue
		return result, nil
	}
	return engine.RetryUntil(ctx, p, limit, fault.WrongStatus, func() (api.WaitResult, error) {
		prepare(ctx, first.ID)
		landings.NoticeUpstream(ctx, p)
		return engine.Read(ctx, p, look)
	})
}
