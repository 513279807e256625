package engine

import (
	"context"
	"slices"
	"time"

	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
)

const (
	// seenPrecision is how often an active session's record is rewritten only to say that it is active.
	seenPrecision = 10 * time.Minute
	// RestartWindow is how long a stale agent's session is kept, in case the agent is started again.
	RestartWindow = 30 * 24 * time.Hour
)

// resolveSession sets Me, by beginning, carrying on or succeeding a session.
func (t *Txn) resolveSession() error {
	candidates := t.candidates()
	t.Me, t.Known = t.Caller.Choose(candidates)
	if !t.Known {
		t.beginSession()
		t.endAbandonedSessions(candidates)
	} else if err := t.continueSession(); err != nil {
		return err
	}
	if t.Caller.Ambiguous(candidates) {
		// With no conversation, the review rule takes the caller for any of the conversations in its process.
		t.Me.Actor.Conversation = ""
	}
	return nil
}

// candidates are the running sessions that might be the caller's.
func (t *Txn) candidates() []session.Candidate {
	var sessions []session.Session
	if t.Caller.Forced != "" {
		// Two machines may each have an agent of this name. They hold their issues apart, though neither may approve
		// the other's work.
		isElsewhere := func(s session.Session) bool { return t.Project.IsElsewhere(s.Worktree) }
		sessions = slices.DeleteFunc(t.Sessions().Named(t.Caller.Forced), isElsewhere)
	} else {
		sessions = t.Sessions().In(t.Caller.Worktree)
	}
	if t.Caller.Attached {
		lastName := t.Project.Store.LastName(t.Caller.Actor, t.Caller.Worktree)
		sessions = slices.Concat(sessions, t.Sessions().Of(t.Caller.Actor), t.Sessions().Named(lastName))
	}
	candidates := make([]session.Candidate, len(sessions))
	for i, s := range sessions {
		candidates[i] = session.Candidate{Session: s, Stale: t.IsStale(s), LastSeen: t.LastSeen(s, t.Now)}
		if s.Actor.SharesProcess(t.Caller.Actor) && !s.Actor.Is(t.Caller.Actor) {
			candidates[i].Cleared = t.Project.conversationOf(s).Cleared
		}
	}
	return candidates
}

func (t *Txn) beginSession() {
	t.Me = t.Caller.Begin(t.Now, t.Sessions().Has)
	t.Sessions().Put(t.Me.ID, t.Me)
	t.offerHandoff()
}

// continueSession carries on the session that was chosen, or starts its successor.
func (t *Txn) continueSession() error {
	over, err := t.sessionIsOver()
	if err != nil {
		return err
	}
	if over {
		t.StartSuccessor()
		return nil
	}
	was := t.Me
	t.Me = t.Caller.Carry(was)
	changed := t.Me.Actor != was.Actor || t.Me.Worktree != was.Worktree || t.Me.Branch != was.Branch
	if changed || t.Now.Sub(was.SeenAt).Abs() > seenPrecision {
		t.Me.SeenAt = t.Now
		t.Sessions().Put(t.Me.ID, t.Me)
	}
	return nil
}

// sessionIsOver reports whether the session that was chosen must give way to a successor.
func (t *Txn) sessionIsOver() (bool, error) {
	// The last agent here handed all of its work to others. If a new agent carried
	// on its session, the new agent would count as an author of that work.
	if t.Caller.Restarted(t.Me) && t.Me.HandedOn && len(t.Issues().HeldBy(t.Me.ID)) == 0 {
		return true, nil
	}
	if !t.Caller.Switched(t.Me) {
		return false, nil
	}
	// If the old branch is gone, the caller renamed it and did not switch.
	return t.BranchExists(t.Me.Branch)
}

// endAbandonedSessions ends the stale sessions that hold no issue and that nobody
// will come back to, so that a worktree's list of sessions stays short.
func (t *Txn) endAbandonedSessions(candidates []session.Candidate) {
	for _, c := range candidates {
		if !c.Stale || c.Forced != "" {
			continue
		}
		goneForGood := c.Actor.Kind == session.Terminal || t.Now.Sub(c.LastSeen) > RestartWindow
		if goneForGood && len(t.Issues().HeldBy(c.ID)) == 0 {
			t.EndSession(c.Session)
		}
	}
}

// hearsNotices reports whether the caller is told its session's notices, each of which is told once. A monitor that
// has an agent's session, as through TD_SESSION_ID, leaves them for the agent.
func (t *Txn) hearsNotices() bool {
	mayBeAnAgents := t.Me.Forced != "" || t.Me.Actor.Kind.IsAgent()
	onlyWatches := mayBeAnAgents && t.Project.Options.Source == journal.FromMonitor
	return t.Project.Options.Notify != nil && !onlyWatches
}

// checkIn renews the caller's lease and passes on its notices.
func (t *Txn) checkIn() {
	t.Project.Store.MarkSeen(t.Me, t.Now)
	if t.Caller.Forced != "" && t.Me.Actor.Kind.IsAgent() {
		t.Project.Store.MarkName(t.Me)
	}
	if t.hearsNotices() {
		for _, notice := range t.Project.Store.TakeNotices(t.Me, t.Now) {
			// A notice that names an entry is told with the news.
			if notice.Entry == "" {
				t.Project.Notify(notice.Text)
			}
		}
	}
}

// ReadAndRegister is a Read that also stores the caller's session if it is new or has changed, so that the
// next caller is told apart from it. In a hook, and where the store cannot be written, it is only a Read.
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
