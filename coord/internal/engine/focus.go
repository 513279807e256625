package engine

import (
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// SetFocus makes an issue the one that the caller's commands mean when they name none.
func (t *Txn) SetFocus(id todo.ID) {
	if focus, _ := t.Focuses().Get(t.Me.ID); focus.Issue != id {
		t.Focuses().Put(t.Me.ID, todo.Focus{Session: t.Me.ID, Issue: id})
	}
}

// DropFocus ends a session's focus, if it is on the given issue.
func (t *Txn) DropFocus(of session.ID, id todo.ID) {
	if focus, _ := t.Focuses().Get(of); focus.Issue == id {
		t.Focuses().Delete(of)
	}
}

// Focus is the issue that the caller's commands mean when they name none. It is the one that the caller chose or
// was offered. Failing that, it is the only one in progress in this worktree that the caller holds or, if it holds
// none, that passes to it. A caller that chose to have no focus has none.
func (t *Txn) Focus() (todo.Issue, bool) {
	focus, chosen := t.Focuses().Get(t.Me.ID)
	if chosen && focus.Issue == "" {
		return todo.Issue{}, false
	}
	issue, found := t.Issues().Get(focus.Issue)
	if found && !issue.Deleted() && issue.Status != todo.Closed {
		return issue, true
	}
	var mine, waiting []todo.Issue
	for _, issue := range t.InProgressHere() {
		if t.Holds(&issue) {
			mine = append(mine, issue)
		} else if t.PassesToMe(&issue) {
			waiting = append(waiting, issue)
		}
	}
	if len(mine) == 0 {
		mine = waiting
	}
	if len(mine) == 1 {
		return mine[0], true
	}
	return todo.Issue{}, false
}

// InProgressHere returns the issues in progress whose code is in the caller's worktree.
func (t *Txn) InProgressHere() []todo.Issue {
	return t.LoadIssues(t.Issues().InProgressIn(t.Me.Worktree))
}

// offerHandoff gives a new session, unless it has work of its own, the issue most
// recently handed off in its worktree.
func (t *Txn) offerHandoff() {
	var offer *todo.Issue
	for _, issue := range t.InProgressHere() {
		if t.Holds(&issue) {
			return
		}
		newer := offer == nil || issue.UpdatedAt.After(offer.UpdatedAt)
		if issue.Claim.Phase == todo.HandedOff && newer {
			offer = &issue
		}
	}
	if offer != nil {
		t.Focuses().Put(t.Me.ID, todo.Focus{Session: t.Me.ID, Issue: offer.ID, Offered: true})
	}
}
