package coord

import (
	"context"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/doctor"
)

// RebuildIndex derives the index again, checking every line of the log, and
// returns how many lines that is.
func (p *Project) RebuildIndex(ctx context.Context) (int64, error) {
	return p.engine.Store.Rebuild(ctx)
}

// Doctor examines the store and its surroundings. A check that fails is a finding.
func (p *Project) Doctor(ctx context.Context, req Checkup) (Diagnosis, error) {
	return doctor.Examine(ctx, p.engine, req.Fix, req.Program)
}

// Health is how one check came out.
type Health = api.Health

// The outcomes of a check. Only a problem needs action.
const (
	HealthOK      = api.HealthOK
	HealthNotice  = api.HealthNotice
	HealthProblem = api.HealthProblem
	HealthFixed   = api.HealthFixed
)

// Finding is the result of one check.
type Finding = api.Finding

// Diagnosis is every finding.
type Diagnosis = api.Diagnosis

// Checkup is a request to examine a project.
type Checkup struct {
	// Fix mends the log, the index and the log's copy, and nothing of the user's.
	Fix bool
	// Program, if not empty, is the td that a shell should find first.
	Program string
}
