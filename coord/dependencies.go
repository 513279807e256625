package coord

import (
	"context"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/landings"
	"github.com/tandem/tandem/coord/internal/planning"
)

// Dependencies records which issues wait for which, and says what follows.
type Dependencies struct{ p *Project }

// Dependencies returns the handle.
func (p *Project) Dependencies() Dependencies { return Dependencies{p} }

// CriticalPath finds the longest chain of unfinished work, what can start now,
// and what holds up the most.
func (d Dependencies) CriticalPath(ctx context.Context) (Outlook, error) {
	return planning.CriticalPath(ctx, d.p.engine)
}

// Add makes an issue wait for others. It refuses to close a cycle.
func (d Dependencies) Add(ctx context.Context, ref string, on ...string) (DependencyResult, error) {
	return planning.Add(ctx, d.p.engine, ref, on...)
}

// Remove stops an issue waiting for others.
func (d Dependencies) Remove(ctx context.Context, ref string, on ...string) (DependencyResult, error) {
	return planning.Remove(ctx, d.p.engine, ref, on...)
}

// Of returns what an issue depends on, deleted issues aside.
func (d Dependencies) Of(ctx context.Context, ref string) (Prerequisites, error) {
	return planning.Of(ctx, d.p.engine, ref)
}

// WaitingFor returns what waits for an issue: directly, or through others too.
func (d Dependencies) WaitingFor(ctx context.Context, ref string, directOnly bool) (Dependents, error) {
	return planning.WaitingFor(ctx, d.p.engine, ref, directOnly)
}

// Blocked lists the issues whose status is blocked, and those not yet submitted
// that have an unmet dependency or that an ancestor holds back, most urgent first.
func (d Dependencies) Blocked(ctx context.Context) ([]StalledIssue, error) {
	landings.NoticeUpstream(ctx, d.p.engine)
	return planning.Blocked(ctx, d.p.engine)
}

// Ready lists the issues that the caller could start now, in the order in which
// [Claims.Next] considers them.
func (d Dependencies) Ready(ctx context.Context, limit int) (Listing, error) {
	landings.NoticeUpstream(ctx, d.p.engine)
	return planning.Ready(ctx, d.p.engine, limit)
}

// Outlook is what the dependencies say about the unfinished work.
type Outlook = api.Outlook

// Bottleneck is an issue that others wait for.
type Bottleneck = api.Bottleneck

// The actions on dependencies.
const (
	DependencyAdded   = api.DependencyAdded
	DependencyRemoved = api.DependencyRemoved
)

// DependencyResult is what a write did to an issue's dependencies.
type DependencyResult = api.DependencyResult

// Prerequisites are the issues that one waits for directly.
type Prerequisites = api.Prerequisites

// Dependents are the unfinished issues that wait for one.
type Dependents = api.Dependents

// StalledIssue is an issue that cannot go on, and why.
type StalledIssue = api.StalledIssue
