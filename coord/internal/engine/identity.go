package engine

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
	"github.com/tandem/tandem/todo/checklist"
)

const (
	// seenPrecision is how closely the log follows a session's activity.
	seenPrecision = 10 * time.Minute
	// An agent's session waits this long for the agent to be started again.
	RestartWindow = 30 * 24 * time.Hour
)

// resolveSession sets t.me, beginning, carrying on or succeeding a session.
func (t *Txn) resolveSession() error {
	candidates := t.candidates()
	t.Me, t.Known = t.Caller.Choose(candidates)
	if !t.Known {
		t.begin()
		t.retire(candidates)
	} else if err := t.continueSession(); err != nil {
		return err
	}
	if t.Caller.Ambiguous(candidates) {
		// The review rule then takes the caller for any of the conversations in its process.
		t.Me.Actor.Conversation = ""
	}
	return nil
}

func (t *Txn) begin() {
	t.Me = t.Caller.Begin(t.Now, t.Sessions().Has)
	t.Sessions().Put(t.Me.ID, t.Me)
	t.offerHandoff()
}

// continueSession carries on the session that was chosen, or succeeds it.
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

func (t *Txn) sessionIsOver() (bool, error) {
	// If all of its work has gone on to others, the next agent here must not be made the author of that work.
	if t.Caller.Restarted(t.Me) && t.Me.HandedOn && len(t.Issues().HeldBy(t.Me.ID)) == 0 {
		return true, nil
	}
	if !t.Caller.Switched(t.Me) {
		return false, nil
	}
	// If the old branch is gone, it was renamed, which changes nothing.
	old := t.Me.Branch
	return Fact(t, "branch "+old, func(ctx context.Context) (bool, error) {
		return t.Project.Repo.BranchExists(ctx, old), nil
	})
}

func (t *Txn) candidates() []session.Candidate {
	var sessions []session.Session
	if t.Caller.Forced != "" {
		sessions = t.Sessions().Named(t.Caller.Forced)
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

// StartSuccessor ends the caller's session, and hands all it has to a new one.
func (t *Txn) StartSuccessor() {
	old, _ := t.Sessions().Get(t.Me.ID)
	t.Me = t.Caller.Succeed(old, t.Now, t.Sessions().Has)
	t.Session = t.Me.ID
	old.EndedAt, old.SeenAt = t.Now, t.Now
	t.Sessions().Put(old.ID, old)
	t.Sessions().Put(t.Me.ID, t.Me)

	for _, issue := range t.LoadIssues(t.Issues().HeldBy(old.ID)) {
		issue.Claim.Session = t.Me.ID
		// Submitted work is finished: to inherit the wait is not to implement it.
		if issue.Status != todo.InReview {
			t.AddImplementer(&issue)
		}
		t.Issues().Put(issue)
	}
	t.passLocks(old.ID, t.Me.ID)
	t.leaveChecklist(old.ID)
	if focus, ok := t.Focuses().Get(old.ID); ok {
		t.Focuses().Delete(old.ID)
		focus.Session = t.Me.ID
		t.Focuses().Put(t.Me.ID, focus)
	}
	t.offerHandoff()
}

// retire ends the stale sessions that nobody will come back to and that hold
// nothing, so that a worktree's list of them stays short.
func (t *Txn) retire(candidates []session.Candidate) {
	for _, c := range candidates {
		over := c.Actor.Kind == session.Terminal || t.Now.Sub(c.LastSeen) > RestartWindow
		if over && c.Stale && c.Forced == "" && len(t.Issues().HeldBy(c.ID)) == 0 {
			t.EndSession(c.Session)
		}
	}
}

func (t *Txn) EndSession(s session.Session) {
	s.SeenAt, s.EndedAt = t.LastSeen(s, t.Now), t.Now
	t.Sessions().Put(s.ID, s)
	t.Focuses().Delete(s.ID)
	t.dropLocks(s.ID)
}

// IsStale reports whether a session's claims and locks no longer bind anyone.
func (t *Txn) IsStale(s session.Session) bool {
	if s.ID == t.Me.ID {
		return false
	}
	stale, known := t.stale[s.ID]
	if !known {
		stale = s.Stale(t.signsOfLife(s), t.lease())
		t.stale[s.ID] = stale
	}
	return stale
}

func (t *Txn) signsOfLife(s session.Session) session.SignsOfLife {
	known := t.Project.conversationOf(s)
	return session.SignsOfLife{
		Pulse:   func() session.Pulse { return known.Pulse(t.Project.PulseOf) },
		Tied:    known.Launcher != "",
		Silence: t.Now.Sub(t.LastSeen(s, t.Now)),
	}
}

// Alive is false too for an author from imported history, who has no session.
func (t *Txn) Alive(id session.ID) bool {
	if stale, known := t.stale[id]; known && id != t.Me.ID {
		return !stale
	}
	s, ok := t.Sessions().Get(id)
	return ok && !t.IsStale(s)
}

// DescribeSession names a session for someone it is in the way of.
func (t *Txn) DescribeSession(id session.ID) string {
	s, ok := t.Sessions().Get(id)
	if !ok {
		return string(id)
	}
	who := string(s.Actor.Kind)
	if name := SessionName(s); name != "" {
		who += fmt.Sprintf(" %q", text.Clip(name, 40))
	}
	if root := t.Project.RootOf(s.Worktree); root != "" {
		who += " in " + root
	}
	return fmt.Sprintf("%s (%s)", id, who)
}

func SessionName(s session.Session) string {
	if s.Label != "" {
		return s.Label
	}
	return s.Forced
}

// LeaveNotice leaves a notice for another session's next command.
func (t *Txn) LeaveNotice(id session.ID, format string, args ...any) {
	if s, ok := t.Sessions().Get(id); ok && id != t.Me.ID && !s.Ended() {
		s.Tell(text.Clip(fmt.Sprintf(format, args...), 500))
		t.Sessions().Put(id, s)
	}
}

// checkIn renews the caller's lease and passes on its notices.
func (t *Txn) checkIn() {
	t.Project.Store.MarkSeen(t.Me, t.Now)
	if t.Caller.Forced != "" && t.Me.Actor.Kind.IsAgent() {
		t.Project.Store.MarkName(t.Me)
	}
	if t.Project.Options.Notify != nil {
		for _, notice := range t.Project.Store.TakeNotices(t.Me, t.Now) {
			t.Project.Notify(notice.Text)
		}
	}
}

// leaveChecklist tells a successor of the steps that end with its predecessor,
// since a change of branch is not meant as a fresh start.
func (t *Txn) leaveChecklist(of session.ID) {
	checklists, err := t.Project.Store.Checklists(of)
	if err != nil {
		return
	}
	var pending []string
	for _, item := range checklists.Items("") {
		if item.Status == checklist.Pending {
			pending = append(pending, strconv.Quote(text.Clip(text.Line(item.Content), 120)))
		}
	}
	if len(pending) > 0 {
		t.Warn("the checklist ended with session %s; still pending were: %s", of, lists.JoinFirst(20, pending, ", "))
	}
}

// LivingSuccessor is the session that carries on the work of a given one: that session itself or, once it has
// ended, the running session of its line. If the whole line has ended, it is the given session again. known is
// false, and the id is returned unchanged, for a session that is not on record, such as an imported author.
func (t *Txn) LivingSuccessor(id session.ID) (successor session.ID, known bool) {
	s, known := t.Sessions().Get(id)
	if !known || !s.Ended() {
		return id, known
	}
	// A session ends when its successor starts, so at most one of a line is running.
	for _, member := range t.Sessions().Line(s.Line) {
		if next, _ := t.Sessions().Get(member); !next.Ended() {
			return member, true
		}
	}
	return id, true
}
