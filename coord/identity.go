package coord

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

const (
	// seenPrecision is how closely the log follows a session's activity.
	seenPrecision = 10 * time.Minute
	// An agent's session waits this long for the agent to be started again.
	restartWindow = 30 * 24 * time.Hour
)

// resolveSession sets t.me, beginning, carrying on or succeeding a session.
func (t *txn) resolveSession() error {
	candidates := t.candidates()
	t.me, t.known = t.caller.Choose(candidates)
	if !t.known {
		t.begin()
		t.retire(candidates)
	} else if err := t.continueSession(); err != nil {
		return err
	}
	if t.caller.Ambiguous(candidates) {
		// The review rule then takes the caller for any of the conversations in its process.
		t.me.Actor.Conversation = ""
	}
	return nil
}

func (t *txn) begin() {
	t.me = t.caller.Begin(t.now, t.Sessions().Has)
	t.Sessions().Put(t.me.ID, t.me)
	t.offerHandoff()
}

// continueSession carries on the session that was chosen, or succeeds it.
func (t *txn) continueSession() error {
	over, err := t.sessionIsOver()
	if err != nil {
		return err
	}
	if over {
		t.succeed()
		return nil
	}
	was := t.me
	t.me = t.caller.Carry(was)
	changed := t.me.Actor != was.Actor || t.me.Worktree != was.Worktree || t.me.Branch != was.Branch
	if changed || t.now.Sub(was.SeenAt).Abs() > seenPrecision {
		t.me.SeenAt = t.now
		t.Sessions().Put(t.me.ID, t.me)
	}
	return nil
}

func (t *txn) sessionIsOver() (bool, error) {
	// If all of its work has gone on to others, the next agent here must not be made the author of that work.
	if t.caller.Restarted(t.me) && t.me.HandedOn && len(t.Issues().HeldBy(t.me.ID)) == 0 {
		return true, nil
	}
	if !t.caller.Switched(t.me) {
		return false, nil
	}
	// If the old branch is gone, it was renamed, which changes nothing.
	old := t.me.Branch
	return fact(t, "branch "+old, func(ctx context.Context) (bool, error) {
		return t.p.repo.BranchExists(ctx, old), nil
	})
}

func (t *txn) candidates() []session.Candidate {
	var sessions []session.Session
	if t.caller.Forced != "" {
		sessions = t.Sessions().Named(t.caller.Forced)
	} else {
		sessions = t.Sessions().In(t.caller.Worktree)
	}
	if t.caller.Attached {
		lastName := t.p.store.LastName(t.caller.Actor, t.caller.Worktree)
		sessions = slices.Concat(sessions, t.Sessions().Of(t.caller.Actor), t.Sessions().Named(lastName))
	}
	candidates := make([]session.Candidate, len(sessions))
	for i, s := range sessions {
		candidates[i] = session.Candidate{Session: s, Stale: t.isStale(s), LastSeen: t.LastSeen(s, t.now)}
		if s.Actor.SharesProcess(t.caller.Actor) && !s.Actor.Is(t.caller.Actor) {
			candidates[i].Cleared = t.p.conversationOf(s).Cleared
		}
	}
	return candidates
}

// succeed ends the caller's session, and hands all it has to a new one.
func (t *txn) succeed() {
	old, _ := t.Sessions().Get(t.me.ID)
	t.me = t.caller.Succeed(old, t.now, t.Sessions().Has)
	t.Session = t.me.ID
	old.EndedAt, old.SeenAt = t.now, t.now
	t.Sessions().Put(old.ID, old)
	t.Sessions().Put(t.me.ID, t.me)

	for _, issue := range t.load(t.Issues().HeldBy(old.ID)) {
		issue.Claim.Session = t.me.ID
		// Submitted work is finished: to inherit the wait is not to implement it.
		if issue.Status != todo.InReview {
			t.implement(&issue)
		}
		t.Issues().Put(issue)
	}
	t.passLocks(old.ID, t.me.ID)
	t.leaveChecklist(old.ID)
	if focus, ok := t.Focuses().Get(old.ID); ok {
		t.Focuses().Delete(old.ID)
		focus.Session = t.me.ID
		t.Focuses().Put(t.me.ID, focus)
	}
	t.offerHandoff()
}

// retire ends the stale sessions that nobody will come back to and that hold
// nothing, so that a worktree's list of them stays short.
func (t *txn) retire(candidates []session.Candidate) {
	for _, c := range candidates {
		over := c.Actor.Kind == session.Terminal || t.now.Sub(c.LastSeen) > restartWindow
		if over && c.Stale && c.Forced == "" && len(t.Issues().HeldBy(c.ID)) == 0 {
			t.end(c.Session)
		}
	}
}

func (t *txn) end(s session.Session) {
	s.SeenAt, s.EndedAt = t.LastSeen(s, t.now), t.now
	t.Sessions().Put(s.ID, s)
	t.Focuses().Delete(s.ID)
	t.dropLocks(s.ID)
}

// isStale reports whether a session's claims and locks no longer bind anyone.
func (t *txn) isStale(s session.Session) bool {
	if s.ID == t.me.ID {
		return false
	}
	stale, known := t.stale[s.ID]
	if !known {
		silence := t.now.Sub(t.LastSeen(s, t.now))
		stale = s.Stale(t.p.conversationOf(s), t.p.pulseOf, silence, t.lease())
		t.stale[s.ID] = stale
	}
	return stale
}

// alive is false too for an author from imported history, who has no session.
func (t *txn) alive(id session.ID) bool {
	if stale, known := t.stale[id]; known && id != t.me.ID {
		return !stale
	}
	s, ok := t.Sessions().Get(id)
	return ok && !t.isStale(s)
}

// describe names a session for someone it is in the way of.
func (t *txn) describe(id session.ID) string {
	s, ok := t.Sessions().Get(id)
	if !ok {
		return string(id)
	}
	who := string(s.Actor.Kind)
	if name := sessionName(s); name != "" {
		who += fmt.Sprintf(" %q", text.Clip(name, 40))
	}
	if root := t.p.root(s.Worktree); root != "" {
		who += " in " + root
	}
	return fmt.Sprintf("%s (%s)", id, who)
}

func sessionName(s session.Session) string {
	if s.Label != "" {
		return s.Label
	}
	return s.Forced
}

// tell leaves a notice for another session's next command.
func (t *txn) tell(id session.ID, format string, args ...any) {
	if s, ok := t.Sessions().Get(id); ok && id != t.me.ID && !s.Ended() {
		s.Tell(text.Clip(fmt.Sprintf(format, args...), 500))
		t.Sessions().Put(id, s)
	}
}

// checkIn renews the caller's lease and passes on its notices.
func (t *txn) checkIn() {
	t.p.store.MarkSeen(t.me, t.now)
	if t.caller.Forced != "" && t.me.Actor.Kind.IsAgent() {
		t.p.store.MarkName(t.me)
	}
	if t.p.opts.Notify != nil {
		for _, notice := range t.p.store.TakeNotices(t.me, t.now) {
			t.p.notify(notice.Text)
		}
	}
}
