package waiting

import (
	"context"
	"time"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/planning"
	"github.com/tandem/tandem/coord/internal/reviewing"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/query"
	"github.com/tandem/tandem/todo"
)

// Ready waits until [planning.Next] has an issue to offer.
func Ready(ctx context.Context, p *engine.Project, filter *query.Query, limit time.Duration) (todo.Issue, error) {
	return engine.RetryUntil(ctx, p, limit, fault.NothingReady, func() (todo.Issue, error) {
		return planning.Next(ctx, p, filter)
	})
}

// Claim waits until [planning.ClaimNext] gets an issue.
func Claim(ctx context.Context, p *engine.Project, filter *query.Query, limit time.Duration) (api.Result, error) {
	return engine.RetryUntil(ctx, p, limit, fault.NothingReady, func() (api.Result, error) {
		// Read before writing, so that waiting agents do not queue for the write lock at every change.
		if _, err := planning.Next(ctx, p, filter); err != nil {
			return api.Result{}, err
		}
		return planning.ClaimNext(ctx, p, filter)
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
