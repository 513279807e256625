package engine

import (
	"context"
	"slices"
	"time"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

func (t *Txn) SessionInfo(s session.Session) api.SessionInfo {
	seen := t.LastSeen(s, t.Now)
	if s.ID == t.Me.ID {
		seen = t.Now
	}
	focus, _ := t.Focuses().Get(s.ID)
	if issue, ok := t.Issues().Get(focus.Issue); !ok || issue.Settled() {
		focus.Issue = ""
	}
	return api.SessionInfo{
		ID: s.ID, Previous: s.Previous, Name: SessionName(s), Agent: s.Actor.Kind, Branch: s.Branch,
		Worktree: t.Project.RootOf(s.Worktree), Current: s.ID == t.Me.ID, Stale: t.IsStale(s),
		Started: s.StartedAt, LastActivity: seen, AgeSeconds: int64(max(0, t.Now.Sub(seen)) / time.Second),
		Focus: focus.Issue, Issues: append([]todo.ID{}, t.Issues().HeldBy(s.ID)...),
	}
}

// ReadAndRegister is a read that puts the caller's session on record if it is new or has
// changed, so that the next caller is told apart from it. Where the store cannot
// be written, and in a hook, it is only a read.
func ReadAndRegister[R any](ctx context.Context, p *Project, use func(*Txn) (R, error)) (R, error) {
	var changed bool
	result, err := Read(ctx, p, func(t *Txn) (R, error) {
		changed = t.Changed()
		return use(t)
	})
	if err != nil || !changed || p.Options.Source == journal.FromHook {
		return result, err
	}
	if written, err := Write(ctx, p, "session", use); err == nil {
		return written, nil
	}
	return result, nil
}

func (t *Txn) RunningSessions() []api.SessionInfo {
	infos := []api.SessionInfo{}
	for _, running := range t.Sessions().Running() {
		infos = append(infos, t.SessionInfo(running))
	}
	slices.SortStableFunc(infos, func(a, b api.SessionInfo) int { return b.LastActivity.Compare(a.LastActivity) })
	return infos
}
