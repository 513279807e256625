package engine

import (
	"strconv"

	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
	"github.com/tandem/tandem/todo/checklist"
)

// StartSuccessor ends the caller's session, and hands its issues, locks and focus to a new one.
func (t *Txn) StartSuccessor() {
	old, _ := t.Sessions().Get(t.Me.ID)
	t.Me = t.Caller.Succeed(old, t.Now, t.Sessions().Has)
	t.Session = t.Me.ID
	old.EndedAt, old.SeenAt = t.Now, t.Now
	t.Sessions().Put(old.ID, old)
	t.Sessions().Put(t.Me.ID, t.Me)

	for _, issue := range t.LoadIssues(t.Issues().HeldBy(old.ID)) {
		issue.Claim.Session = t.Me.ID
		// The code of an issue in review is already written, so the successor is not one of its authors.
		if issue.Status != todo.InReview {
			t.AddImplementer(&issue)
		}
		t.Issues().Put(issue)
	}
	t.passLocks(old.ID, t.Me.ID)
	t.warnOfPendingSteps(old.ID)
	if focus, ok := t.Focuses().Get(old.ID); ok {
		t.Focuses().Delete(old.ID)
		focus.Session = t.Me.ID
		t.Focuses().Put(t.Me.ID, focus)
	}
	t.offerHandoff()
}

// warnOfPendingSteps lists the steps of a checklist that ends with its session. An agent
// that only switched branch did not ask for a fresh start, and may want to add them again.
func (t *Txn) warnOfPendingSteps(of session.ID) {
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

// EndSession ends a session with no successor.
func (t *Txn) EndSession(s session.Session) {
	s.SeenAt = t.LastSeen(s, t.Now)
	s.EndedAt = t.Now
	t.Sessions().Put(s.ID, s)
	t.Focuses().Delete(s.ID)
	t.dropLocks(s.ID)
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
