package sessions

import (
	"context"
	"time"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/issues"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// Current returns the caller's session.
func Current(ctx context.Context, p *engine.Project) (api.SessionInfo, error) {
	return engine.ReadAndRegister(ctx, p, func(t *engine.Txn) (api.SessionInfo, error) {
		return t.SessionInfo(t.Me), nil
	})
}

// Change renames the caller's session, starts its successor, or both.
func Change(ctx context.Context, p *engine.Project, name string, startNew bool) (api.SessionInfo, error) {
	const maxName = 200
	if err := text.Check("the name", name); err != nil {
		return api.SessionInfo{}, err
	}
	if len(name) > maxName {
		return api.SessionInfo{}, fault.New(fault.InvalidInput, "a session's name may have %d bytes at most", maxName)
	}
	return engine.Write(ctx, p, "session", func(t *engine.Txn) (api.SessionInfo, error) {
		if startNew {
			startNewSession(t)
		}
		if name != "" {
			t.Me.Label = name
			// Me is not stored as it is, because it lacks its conversation when the caller is ambiguous.
			stored, _ := t.Sessions().Get(t.Me.ID)
			stored.Label = name
			t.Sessions().Put(stored.ID, stored)
		}
		return t.SessionInfo(t.Me), nil
	})
}

// startNewSession starts a successor to the caller's session, unless this very command has just begun that session.
func startNewSession(t *engine.Txn) {
	if t.Known && !t.Me.StartedAt.Equal(t.Now) {
		t.StartSuccessor()
	}
}

// List returns the sessions that have not ended, the most recently active first.
func List(ctx context.Context, p *engine.Project) ([]api.SessionInfo, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) ([]api.SessionInfo, error) { return t.RunningSessions(), nil })
}

// Cleanup ends the stale sessions that have been silent for at least the given time,
// and returns them as they were. The issues they had in progress are open again.
func Cleanup(ctx context.Context, p *engine.Project, silence time.Duration) ([]api.SessionInfo, error) {
	var ended []session.Session
	infos, err := engine.Write(ctx, p, "session cleanup", func(t *engine.Txn) ([]api.SessionInfo, error) {
		ended = nil // forget any earlier attempt
		infos := []api.SessionInfo{}
		for _, running := range t.Sessions().Running() {
			info := t.SessionInfo(running)
			if !info.Stale || t.Now.Sub(info.LastActivity) < silence {
				continue
			}
			if err := unstartAll(t, info.Issues); err != nil {
				return nil, err
			}
			t.EndSession(running)
			infos = append(infos, info)
			ended = append(ended, running)
		}
		return infos, nil
	})
	if err != nil {
		return nil, err
	}
	for _, gone := range ended {
		p.Store.Forget(gone)
	}
	return infos, nil
}

// unstartAll gives up those of a stale session's issues that are in progress.
func unstartAll(t *engine.Txn, held []todo.ID) error {
	for _, issue := range t.LoadIssues(held) {
		if issue.Status != todo.InProgress {
			continue
		}
		if _, err := issues.UnstartOne(t, &issue, api.Move{Reason: "its session was cleaned up"}); err != nil {
			return err
		}
	}
	return nil
}
