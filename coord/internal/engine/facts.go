package engine

import (
	"context"
	"errors"

	"github.com/tandem/tandem/internal/fault"
)

// ErrFactMissing ends an attempt at a use case, so that a fact can be gathered. See [Fact].
var ErrFactMissing = errors.New("a fact must be gathered outside the lock")

// maxFacts stops a use case that would ask for facts for ever, as when others keep changing what
// it asks about. A command needs a few facts for each issue that it names, so this is far above any real need.
const maxFacts = 10_000

// facts are what git said, kept from one attempt at a use case to the next.
type facts struct {
	values map[string]any
	// failures are the errors of those that could not be gathered.
	failures map[string]error
	// untilFetch has the keys of those that a fetch may change.
	untilFetch map[string]bool
	// gatherMissing finds out the fact that the last attempt lacked.
	gatherMissing func(context.Context) error
}

// Fact returns something that takes git, or other slow work, to find out.
//
// Slow work must not run under the store's lock. So the first time that a key is asked for, Fact fails with
// [ErrFactMissing], which the use case must return. The engine then calls gather with no lock held, and
// attempts the use case again. Fact then returns what gather did, so a use case can get past its error too.
//
// The key must name everything that gather depends on. gather must change nothing, and must not use the transaction.
func Fact[V any](t *Txn, key string, gather func(context.Context) (V, error)) (V, error) {
	known := t.facts
	value, ok := known.values[key].(V)
	if ok {
		return value, nil
	}
	if failure := known.failures[key]; failure != nil {
		return value, failure
	}
	known.gatherMissing = func(ctx context.Context) error {
		gathered, err := gather(ctx)
		if err != nil {
			known.failures[key] = err
			return err
		}
		known.values[key] = gathered
		return nil
	}
	return value, ErrFactMissing
}

// FactUntilFetch is Fact for something that a fetch may change, such as where a base is. If the use case fetches, it is
// gathered again.
func FactUntilFetch[V any](t *Txn, key string, gather func(context.Context) (V, error)) (V, error) {
	t.facts.untilFetch[key] = true
	return Fact(t, key, gather)
}

func newFacts() *facts {
	return &facts{values: map[string]any{}, failures: map[string]error{}, untilFetch: map[string]bool{}}
}

// noteFetch drops the facts that a fetch may have changed.
func (known *facts) noteFetch() {
	for key := range known.untilFetch {
		delete(known.values, key)
		delete(known.failures, key)
	}
}

// gatherFor repeats an attempt, each time with one more fact, until it lacks none.
func (known *facts) gatherFor(ctx context.Context, attempt func() error) error {
	for range maxFacts {
		if err := attempt(); !errors.Is(err, ErrFactMissing) {
			return err
		}
		err := known.gatherMissing(ctx)
		// A git that was interrupted has given no answer, so the use case must not go on without one.
		if err != nil && ctx.Err() != nil {
			return err
		}
	}
	return fault.New(fault.Failed, "gave up after asking git %d questions, and nothing changed", maxFacts).
		WithHint("try again, with fewer issues at a time")
}
