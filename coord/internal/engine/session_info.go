package engine

import (
	"slices"
	"time"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/session"
)

// SessionInfo describes a session as the API shows it.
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
		ID:           s.ID,
		Previous:     s.Previous,
		Name:         sessionName(s),
		Agent:        s.Actor.Kind,
		Branch:       s.Branch,
		Worktree:     t.Project.RootOf(s.Worktree),
		Current:      s.ID == t.Me.ID,
		Stale:        t.IsStale(s),
		Started:      s.StartedAt,
		LastActivity: seen,
		AgeSeconds:   int64(max(0, t.Now.Sub(seen)) / time.Second),
		Focus:        focus.Issue,
		Issues:       lists.NonNil(t.Issues().HeldBy(s.ID)),
	}
}

// RunningSessions describes the sessions that have not ended, the most recently active first.
func (t *Txn) RunningSessions() []api.SessionInfo {
	infos := []api.SessionInfo{}
	for _, running := range t.Sessions().Running() {
		infos = append(infos, t.SessionInfo(running))
	}
	slices.SortStableFunc(infos, func(a, b api.SessionInfo) int { return b.LastActivity.Compare(a.LastActivity) })
	return infos
}
