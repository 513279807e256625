package coord

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/watch"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/todo"
)

// Forever is the limit of a wait that has none.
const Forever time.Duration = math.MaxInt64

// recheckEvery is for what changes with no write to tell of it: a session going
// stale, or a deferred issue's day coming.
const recheckEvery = 2 * time.Second

// Changes signals after any process has written to the store, until ctx ends,
// when the channel is closed. Signals that nobody has taken merge into one. It
// rests on file events, and so holds no lock and uses no CPU while nothing happens.
func (p *Project) Changes(ctx context.Context) (<-chan struct{}, error) {
	return watch.File(ctx, p.store.LogPath())
}

// persist repeats an attempt, whenever the store changes, for as long as it fails
// with the code notYet and the limit has not passed. With no limit it tries once.
func persist[R any](ctx context.Context, p *Project, limit time.Duration, notYet fault.Code, attempt func() (R, error)) (R, error) {
	result, err := attempt()
	if limit <= 0 || !fault.Is(err, notYet) {
		return result, err
	}
	watching, stop := context.WithCancel(ctx)
	defer stop()
	changes, watchErr := p.Changes(watching)
	if watchErr != nil {
		p.notify("looking every " + recheckEvery.String() + " instead of at once: " + watchErr.Error())
	}
	deadline := time.After(limit)
	for {
		// Once more before blocking, since the watch began after the last attempt.
		if result, err = attempt(); !fault.Is(err, notYet) {
			return result, err
		}
		select {
		case <-changes:
		case <-time.After(recheckEvery):
		case <-ctx.Done():
		case <-deadline:
			return result, fault.New(fault.Timeout, "gave up after %s: %s", limit, err.Error()).WithHint("%s", fault.From(err).Hint)
		}
		if ctx.Err() != nil {
			return result, fault.New(fault.Failed, "stopped waiting: %w", context.Cause(ctx))
		}
	}
}

// Waits blocks until something happens in the project. Each method returns at
// once if it has happened already, and fails with the code timeout at its limit.
type Waits struct{ p *Project }

// Waits returns the handle.
func (p *Project) Waits() Waits { return Waits{p} }

// WaitResult is what a wait for an issue ended with.
type WaitResult struct {
	// Event is approved, rejected, landed, or the status that the issue reached.
	Event  string      `json:"event"`
	ID     todo.ID     `json:"id"`
	Status todo.Status `json:"status"`
	// Reason is the reviewer's.
	Reason string     `json:"reason,omitempty"`
	Issue  todo.Issue `json:"issue"`
}

// Verdict waits until an issue is approved, rejected, or closed without review.
// No ref means the caller's focus.
func (w Waits) Verdict(ctx context.Context, ref string, limit time.Duration) (WaitResult, error) {
	return w.issue(ctx, ref, limit, func(t *txn, first, issue *todo.Issue) (WaitResult, bool) {
		// The implementer may have submitted again before this look.
		judged := issue.Rework || !issue.ReviewedAt.Equal(first.ReviewedAt)
		if !judged && issue.Status != todo.Closed {
			return WaitResult{}, false
		}
		for _, entry := range slices.Backward(t.Entries().Of(issue.ID)) {
			switch decision, closed := entry.Verdict.Decision, issue.Status == todo.Closed; {
			case decision == review.Approved && (!closed || entry.At.Equal(issue.ClosedAt)):
				return WaitResult{Event: string(Approved), Reason: entry.Text}, true
			case decision == review.Rejected && !closed:
				return WaitResult{Event: string(Rejected), Reason: entry.Text}, true
			}
		}
		return WaitResult{Event: string(issue.Status), Reason: string(issue.OutcomeTag)}, true
	})
}

// Status waits until an issue has a status.
func (w Waits) Status(ctx context.Context, ref string, status todo.Status, limit time.Duration) (WaitResult, error) {
	return w.issue(ctx, ref, limit, func(_ *txn, _, issue *todo.Issue) (WaitResult, bool) {
		return WaitResult{Event: string(status)}, issue.Status == status
	})
}

// Landing waits until an issue's code has landed, or it is closed with none to land.
func (w Waits) Landing(ctx context.Context, ref string, limit time.Duration) (WaitResult, error) {
	return w.issue(ctx, ref, limit, func(_ *txn, _, issue *todo.Issue) (WaitResult, bool) {
		if issue.Landing == todo.Landed {
			return WaitResult{Event: string(todo.Landed)}, true
		}
		return WaitResult{Event: string(todo.Closed)}, issue.Settled()
	})
}

// issue gives happened the issue as the wait first saw it, and as it is.
func (w Waits) issue(ctx context.Context, ref string, limit time.Duration, happened func(t *txn, first, issue *todo.Issue) (WaitResult, bool)) (WaitResult, error) {
	first, err := read(ctx, w.p, func(t *txn) (todo.Issue, error) { return t.issueOrFocus(ref) })
	if err != nil {
		return WaitResult{}, err
	}
	return persist(ctx, w.p, limit, fault.WrongStatus, func() (WaitResult, error) {
		return read(ctx, w.p, func(t *txn) (WaitResult, error) {
			issue, err := t.issue(string(first.ID))
			if err != nil {
				return WaitResult{}, err
			}
			news, done := happened(t, &first, &issue)
			if !done {
				return WaitResult{}, fault.New(fault.WrongStatus, "%s is still %s", issue.ID, issue.Status)
			}
			news.ID, news.Status, news.Issue = issue.ID, issue.Status, issue
			return news, nil
		})
	})
}

// Ready waits until [Claims.Next] has an issue to offer.
func (w Waits) Ready(ctx context.Context, pick Pick, limit time.Duration) (todo.Issue, error) {
	return persist(ctx, w.p, limit, fault.NothingReady, func() (todo.Issue, error) { return w.p.Claims().Next(ctx, pick) })
}

// Claim waits until [Claims.ClaimNext] gets an issue.
func (w Waits) Claim(ctx context.Context, pick Pick, limit time.Duration) (Result, error) {
	return persist(ctx, w.p, limit, fault.NothingReady, func() (Result, error) {
		// Look before writing, so that idle agents do not queue for the lock at every change.
		if _, err := w.p.Claims().Next(ctx, pick); err != nil {
			return Result{}, err
		}
		return w.p.Claims().ClaimNext(ctx, pick)
	})
}

// Reviewable waits until there are issues that the caller may approve.
func (w Waits) Reviewable(ctx context.Context, limit time.Duration) ([]todo.Issue, error) {
	return persist(ctx, w.p, limit, fault.NothingReady, func() ([]todo.Issue, error) {
		issues, err := w.p.Reviews().Reviewable(ctx)
		if err == nil && len(issues) == 0 {
			err = fault.New(fault.NothingReady, "no issue waits for your review")
		}
		return issues, err
	})
}
