package coord

import (
	"context"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/worksessions"
	"github.com/tandem/tandem/todo"
)

// WorkSessions groups work on several issues under one name, so that one log
// entry or one handoff serves them all. A work session outlives --new-session.
type WorkSessions struct{ p *Project }

// WorkSessions returns the handle.
func (p *Project) WorkSessions() WorkSessions { return WorkSessions{p} }

// Start begins a work session. The caller may have one at a time.
func (w WorkSessions) Start(ctx context.Context, name string) (WorkResult, error) {
	return worksessions.Start(ctx, w.p.engine, name)
}

// Tag adds issues to the work session and, if asked to, starts them.
func (w WorkSessions) Tag(ctx context.Context, refs []string, start bool) (WorkResult, error) {
	return worksessions.Tag(ctx, w.p.engine, refs, start)
}

// Untag takes issues out of the work session. Their claims stay.
func (w WorkSessions) Untag(ctx context.Context, refs []string) (WorkResult, error) {
	return worksessions.Untag(ctx, w.p.engine, refs)
}

// Log adds a statement to every tagged issue, or only to the one that it names.
func (w WorkSessions) Log(ctx context.Context, s Statement) (WorkResult, error) {
	return worksessions.Log(ctx, w.p.engine, s)
}

// Handoff hands off every tagged issue, and ends the work session.
func (w WorkSessions) Handoff(ctx context.Context, req WorkHandoff) (WorkResult, error) {
	return worksessions.Handoff(ctx, w.p.engine, req)
}

// End ends the work session with no handoff. Its issues stay as they are.
func (w WorkSessions) End(ctx context.Context) (WorkResult, error) {
	return worksessions.End(ctx, w.p.engine)
}

// Show returns a work session by its id; given none, the caller's own.
func (w WorkSessions) Show(ctx context.Context, id string) (WorkDetail, error) {
	return worksessions.Show(ctx, w.p.engine, id)
}

// List returns every work session, the latest first.
func (w WorkSessions) List(ctx context.Context) ([]todo.WorkSession, error) {
	return worksessions.List(ctx, w.p.engine)
}

// WorkResult is a work session after a change, and what that did to its issues.
type WorkResult = api.WorkResult

// WorkHandoff is a request to hand off every issue of a work session.
type WorkHandoff = api.WorkHandoff

// WorkDetail is a work session, its issues, and what was recorded during it.
type WorkDetail = api.WorkDetail
