package coord

import (
	"context"

	"github.com/tandem/tandem/coord/internal/runs"
	"github.com/tandem/tandem/internal/rules/attempt"
	"github.com/tandem/tandem/internal/rules/spending"
)

// Runs is what td run and the monitor need of a project. The types that it returns are Tandem's own, and their
// methods may change from one release to the next.
type Runs struct{ p *Project }

// Runs returns the handle.
func (p *Project) Runs() Runs { return Runs{p} }

// Begin starts the bookkeeping of one run. It starts no agent, and stores nothing yet.
func (r Runs) Begin(ctx context.Context) (*runs.Run, error) { return runs.Begin(ctx, r.p.engine) }

// Slots lists what every run is doing now, on any machine that shares the log. It runs no git.
func (r Runs) Slots(ctx context.Context) ([]attempt.Slot, error) { return runs.Slots(ctx, r.p.engine) }

// Spending adds up the tokens and the cost of every run, by agent and by issue. It takes longer as the project grows.
func (r Runs) Spending(ctx context.Context) (spending.Report, error) {
	return runs.Spending(ctx, r.p.engine)
}

// Attempts lists the steps that runs have taken on an issue, oldest first.
func (r Runs) Attempts(ctx context.Context, ref string) ([]attempt.Kept, error) {
	return runs.Attempts(ctx, r.p.engine, ref)
}
