package engine

import (
	"context"
	"time"

	"github.com/tandem/tandem/internal/fault"
)

// recheckEvery is how often a wait looks again though nothing was written. A session
// goes stale, and a deferred issue's day comes, without any write to the store.
const recheckEvery = 2 * time.Second

// Changes signals after any process has written to the store, until ctx ends,
// when the channel is closed. Signals that nobody has taken merge into one. It
// uses file events, and so holds no lock and uses no CPU while nothing happens.
func (p *Project) Changes(ctx context.Context) (<-chan struct{}, error) {
	return p.Store.Watch(ctx)
}

// RetryUntil repeats an attempt, whenever the store changes, for as long as it fails
// with the code notYet and the limit has not passed. With no limit it tries once.
func RetryUntil[R any](
	ctx context.Context, p *Project, limit time.Duration, notYet fault.Code, attempt func() (R, error),
) (R, error) {
	result, err := attempt()
	if limit <= 0 || !fault.Is(err, notYet) {
		return result, err
	}
	watching, stop := context.WithCancel(ctx)
	defer stop()
	changes, watchErr := p.Changes(watching)
	if watchErr != nil {
		p.Notify("looking every " + recheckEvery.String() + " instead of at once: " + watchErr.Error())
	}
	deadline := time.After(limit)
	for {
		// Try before blocking, or a write just before the watch began would be missed.
		result, err = attempt()
		if !fault.Is(err, notYet) {
			return result, err
		}
		select {
		case <-changes:
		case <-time.After(recheckEvery):
		case <-ctx.Done():
		case <-deadline:
			return result, fault.New(fault.Timeout, "gave up after %s: %s", limit, err.Error()).
				WithHint("%s", fault.From(err).Hint)
		}
		if ctx.Err() != nil {
			return result, fault.New(fault.Failed, "stopped waiting: %w", context.Cause(ctx))
		}
	}
}
