package coord

import (
	"context"
	"slices"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// Sessions says who is calling, and who else is at work.
type Sessions struct{ p *Project }

// Sessions returns the handle.
func (p *Project) Sessions() Sessions { return Sessions{p} }

// SessionInfo is a session as others see it.
type SessionInfo struct {
	ID       session.ID   `json:"session"`
	Previous session.ID   `json:"previous_session,omitempty"`
	Name     string       `json:"name"`
	Agent    session.Kind `json:"agent"`
	Branch   string       `json:"branch"`
	// Worktree is a path, or empty if the worktree is gone.
	Worktree     string    `json:"worktree"`
	Current      bool      `json:"current"`
	Stale        bool      `json:"stale"`
	Started      time.Time `json:"started"`
	LastActivity time.Time `json:"last_activity"`
	AgeSeconds   int64     `json:"age_seconds"`
	Focus        todo.ID   `json:"focus,omitempty"`
	// Issues are the ones that it holds.
	Issues []todo.ID `json:"issues"`
}

func (t *txn) sessionInfo(s session.Session) SessionInfo {
	seen := t.LastSeen(s, t.now)
	if s.ID == t.me.ID {
		seen = t.now
	}
	focus, _ := t.Focuses().Get(s.ID)
	if issue, ok := t.Issues().Get(focus.Issue); !ok || issue.Settled() {
		focus.Issue = ""
	}
	return SessionInfo{
		ID: s.ID, Previous: s.Previous, Name: sessionName(s), Agent: s.Actor.Kind, Branch: s.Branch,
		Worktree: t.p.root(s.Worktree), Current: s.ID == t.me.ID, Stale: t.isStale(s),
		Started: s.StartedAt, LastActivity: seen, AgeSeconds: int64(max(0, t.now.Sub(seen)) / time.Second),
		Focus: focus.Issue, Issues: append([]todo.ID{}, t.Issues().HeldBy(s.ID)...),
	}
}

// announce is a read that puts the caller's session on record if it is new or has
// changed, so that the next caller is told apart from it. Where the store cannot
// be written, and in a hook, it is only a read.
func announce[R any](ctx context.Context, p *Project, use func(*txn) (R, error)) (R, error) {
	var changed bool
	result, err := read(ctx, p, func(t *txn) (R, error) {
		changed = t.Changed()
		return use(t)
	})
	if err != nil || !changed || p.opts.Source == journal.FromHook {
		return result, err
	}
	if written, err := write(ctx, p, "session", use); err == nil {
		return written, nil
	}
	return result, nil
}

// Current returns the caller's session.
func (s Sessions) Current(ctx context.Context) (SessionInfo, error) {
	return announce(ctx, s.p, func(t *txn) (SessionInfo, error) { return t.sessionInfo(t.me), nil })
}

// SessionChange is a change to the caller's own session.
type SessionChange struct {
	// New starts a successor, which takes over the claims, locks and focus.
	New bool
	// Name labels the session for people. It has no bearing on who may approve.
	Name string
}

// Change renames the caller's session, starts its successor, or both.
func (s Sessions) Change(ctx context.Context, change SessionChange) (SessionInfo, error) {
	const maxName = 200
	if err := text.Check("the name", change.Name); err != nil {
		return SessionInfo{}, err
	} else if len(change.Name) > maxName {
		return SessionInfo{}, fault.New(fault.InvalidInput, "a session's name may have %d bytes at most", maxName)
	}
	return write(ctx, s.p, "session", func(t *txn) (SessionInfo, error) {
		if change.New {
			t.renew()
		}
		if change.Name != "" {
			t.me.Label = change.Name
			stored, _ := t.Sessions().Get(t.me.ID)
			stored.Label = change.Name
			t.Sessions().Put(stored.ID, stored)
		}
		return t.sessionInfo(t.me), nil
	})
}

// renew is --new-session. A session that this very command began is new enough.
func (t *txn) renew() {
	if t.known && !t.me.StartedAt.Equal(t.now) {
		t.succeed()
	}
}

// List returns the sessions that have not ended, the most recently active first.
func (s Sessions) List(ctx context.Context) ([]SessionInfo, error) {
	return read(ctx, s.p, func(t *txn) ([]SessionInfo, error) { return t.runningSessions(), nil })
}

func (t *txn) runningSessions() []SessionInfo {
	infos := []SessionInfo{}
	for _, running := range t.Sessions().Running() {
		infos = append(infos, t.sessionInfo(running))
	}
	slices.SortStableFunc(infos, func(a, b SessionInfo) int { return b.LastActivity.Compare(a.LastActivity) })
	return infos
}

// Cleanup ends the stale sessions that have been silent for at least idle, and
// returns them as they were. The issues they had in progress are open again.
func (s Sessions) Cleanup(ctx context.Context, idle time.Duration) ([]SessionInfo, error) {
	var ended []session.Session
	infos, err := write(ctx, s.p, "session cleanup", func(t *txn) ([]SessionInfo, error) {
		infos := []SessionInfo{}
		ended = nil
		for _, running := range t.Sessions().Running() {
			info := t.sessionInfo(running)
			if !info.Stale || t.now.Sub(info.LastActivity) < idle {
				continue
			}
			for _, id := range info.Issues {
				if issue, _ := t.Issues().Get(id); issue.Status == todo.InProgress {
					if _, err := t.unstart(&issue, Move{Reason: "its session was cleaned up"}); err != nil {
						return nil, err
					}
				}
			}
			t.end(running)
			infos, ended = append(infos, info), append(ended, running)
		}
		return infos, nil
	})
	if err == nil {
		for _, gone := range ended {
			s.p.store.Forget(gone)
		}
	}
	return infos, err
}
