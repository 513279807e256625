package coord

import (
	"context"
	"time"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/waiting"
	"github.com/tandem/tandem/todo"
)

// Waits blocks until something happens in the project. Each method returns at
// once if it has happened already, and fails with the code timeout at its limit.
type Waits struct{ p *Project }

// Waits returns the handle.
func (p *Project) Waits() Waits { return Waits{p} }

// Verdict waits until an issue is approved, rejected, or closed without review.
// No ref means the caller's focus.
func (w Waits) Verdict(ctx context.Context, ref string, limit time.Duration) (WaitResult, error) {
	return waiting.Verdict(ctx, w.p.engine, ref, limit)
}

// Status waits until an issue has a status.
func (w Waits) Status(ctx context.Context, ref string, status todo.Status, limit time.Duration) (WaitResult, error) {
	return waiting.Status(ctx, w.p.engine, ref, status, limit)
}

// Landing waits until an issue's code has landed, or it is closed with none to land. In pr mode it asks
// after the issue's pull request, and fails with the code changes_requested if that sends the work back.
func (w Waits) Landing(ctx context.Context, ref string, limit time.Duration) (WaitResult, error) {
	return waiting.Landing(ctx, w.p.engine, ref, limit)
}

// Answer waits until the latest question or blocker of an issue has been answered. No ref means the caller's focus.
func (w Waits) Answer(ctx context.Context, ref string, limit time.Duration) (WaitResult, error) {
	return waiting.Answer(ctx, w.p.engine, ref, limit)
}

// Ready waits until [Claims.Next] has an issue to offer.
func (w Waits) Ready(ctx context.Context, pick Pick, limit time.Duration) (todo.Issue, error) {
	return waiting.Ready(ctx, w.p.engine, pick.Filter, limit)
}

// Claim waits until [Claims.ClaimNext] gets an issue.
func (w Waits) Claim(ctx context.Context, pick Pick, limit time.Duration) (Result, error) {
	return waiting.Claim(ctx, w.p.engine, pick.Filter, limit)
}

// Reviewable waits until there are issues that the caller may approve.
func (w Waits) Reviewable(ctx context.Context, limit time.Duration) ([]todo.Issue, error) {
	return waiting.Reviewable(ctx, w.p.engine, limit)
}

// Forever is the limit of a wait that has none.
const Forever = api.Forever

// WaitResult is what a wait for an issue ended with.
type WaitResult = api.WaitResult
