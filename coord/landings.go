package coord

import (
	"context"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/landings"
)

// Landings merges approved commits into their base branches, one at a time across
// all processes. Only approved commits land.
type Landings struct{ p *Project }

// Landings returns the handle.
func (p *Project) Landings() Landings { return Landings{p} }

// Land merges an issue's approved commit, and nothing after it, into its base. A
// conflict or a failed check leaves the base untouched, returns the issue to its
// implementer, and fails with the code merge_conflict or check_failed. If the check
// fails on the base too, the code is check_broken and the approval stands.
//
// When land.mode is pr, it opens or follows the pull request. Until that is merged,
// the result is not Landed, and there is no error.
func (l Landings) Land(ctx context.Context, ref string, opts LandRequest) (Landing, error) {
	return landings.Land(ctx, l.p.engine, ref, opts)
}

// LandAll lands every issue that waits to, each after those it depends or builds
// on. One that fails does not stop the others, and has its Error set.
func (l Landings) LandAll(ctx context.Context, opts LandRequest) ([]Landing, error) {
	return landings.LandAll(ctx, l.p.engine, opts)
}

// LandBatch is like LandAll, but one run of the check covers the issues merged together, and
// the base moves once, to the tree that passed. A failure is narrowed by halves. Of two issues that
// fail only together, the earlier lands. Given refs, it takes only those of them that wait to land.
func (l Landings) LandBatch(ctx context.Context, opts LandRequest, refs ...string) ([]Landing, error) {
	return landings.LandBatch(ctx, l.p.engine, opts, refs...)
}

// LandRequest says how to land.
type LandRequest = api.LandRequest

// Landing is how one issue's landing went.
type Landing = api.Landing

// LandMethod is how work got onto its base.
type LandMethod = api.LandMethod

// The methods.
const (
	FastForward   = api.FastForward
	MergeCommit   = api.MergeCommit
	SquashCommit  = api.SquashCommit
	AlreadyMerged = api.AlreadyMerged
	MarkedLanded  = api.MarkedLanded
)
