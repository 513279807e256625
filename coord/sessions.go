package coord

import (
	"context"
	"time"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/landings"
	"github.com/tandem/tandem/coord/internal/sessions"
)

// Sessions says who is calling, and who else is at work.
type Sessions struct{ p *Project }

// Sessions returns the handle.
func (p *Project) Sessions() Sessions { return Sessions{p} }

// Brief returns the caller's briefing. With newSession it first starts a
// successor to the caller's session.
func (s Sessions) Brief(ctx context.Context, newSession bool) (Briefing, error) {
	landings.NoticeUpstream(ctx, s.p.engine)
	return sessions.Brief(ctx, s.p.engine, newSession)
}

// Tie ties the sessions of an agent, which this process is about to start and wait for, to that
// run. They go stale when it is over, even if they have a forced name or no hook reports their end.
//
// The variable, as NAME=value, belongs in the agent's environment. Call end once the agent has
// exited. It speaks for this whole process, so for every agent that the process has tied.
func (s Sessions) Tie() (variable string, end func()) {
	return sessions.Tie(s.p.engine)
}

// Current returns the caller's session.
func (s Sessions) Current(ctx context.Context) (SessionInfo, error) {
	return sessions.Current(ctx, s.p.engine)
}

// Change renames the caller's session, starts its successor, or both.
func (s Sessions) Change(ctx context.Context, change SessionChange) (SessionInfo, error) {
	return sessions.Change(ctx, s.p.engine, change.Name, change.New)
}

// List returns the sessions that have not ended, the most recently active first.
func (s Sessions) List(ctx context.Context) ([]SessionInfo, error) {
	return sessions.List(ctx, s.p.engine)
}

// Cleanup ends the stale sessions that have been silent for at least idle, and
// returns them as they were. The issues they had in progress are open again.
func (s Sessions) Cleanup(ctx context.Context, idle time.Duration) ([]SessionInfo, error) {
	return sessions.Cleanup(ctx, s.p.engine, idle)
}

// Briefing is what an agent reads first.
type Briefing = api.Briefing

// Section is the first few items of a list, and how long the whole list is.
type Section[T any] = api.Section[T]

// Assignment is an issue, with where its work stopped.
type Assignment = api.Assignment

// WaitingIssue is an issue that cannot go on, and the unfinished work it depends on.
type WaitingIssue = api.WaitingIssue

// SessionInfo is a session as others see it.
type SessionInfo = api.SessionInfo

// SessionChange is a change to the caller's own session.
type SessionChange struct {
	// New starts a successor, which takes over the claims, locks and focus.
	New bool
	// Name labels the session for people. It has no bearing on who may approve.
	Name string
}
