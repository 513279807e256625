package coord

import (
	"context"

	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// Focus makes an issue the one that the caller's commands mean when they name none.
func (c Claims) Focus(ctx context.Context, ref string) (Result, error) {
	return write(ctx, c.p, "focus", func(t *txn) (Result, error) {
		issue, err := t.issue(ref)
		if err != nil {
			return Result{}, err
		}
		t.setFocus(issue.ID)
		return t.result(Focused, &issue), nil
	})
}

// Unfocus clears the caller's focus, and returns what it was, if anything.
func (c Claims) Unfocus(ctx context.Context) (todo.ID, error) {
	return write(ctx, c.p, "unfocus", func(t *txn) (todo.ID, error) {
		was, _ := t.Focuses().Get(t.me.ID)
		t.Focuses().Put(t.me.ID, todo.Focus{Session: t.me.ID})
		return was.Issue, nil
	})
}

func (t *txn) setFocus(id todo.ID) {
	if focus, _ := t.Focuses().Get(t.me.ID); focus.Issue != id {
		t.Focuses().Put(t.me.ID, todo.Focus{Session: t.me.ID, Issue: id})
	}
}

func (t *txn) dropFocus(of session.ID, id todo.ID) {
	if focus, _ := t.Focuses().Get(of); focus.Issue == id {
		t.Focuses().Delete(of)
	}
}

// focus is the issue that the caller chose or was offered. Failing that, unless the
// caller chose to have none, it is the only one that the caller has in progress, or
// that waits for it in this worktree.
func (t *txn) focus() (todo.Issue, bool) {
	focus, chosen := t.Focuses().Get(t.me.ID)
	if chosen && focus.Issue == "" {
		return todo.Issue{}, false
	}
	if issue, ok := t.Issues().Get(focus.Issue); ok && !issue.Deleted() && issue.Status != todo.Closed {
		return issue, true
	}
	var mine, waiting []todo.Issue
	for _, issue := range t.inProgressHere() {
		if t.holds(&issue) {
			mine = append(mine, issue)
		} else if t.passesToMe(&issue) {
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

// inProgressHere returns the issues in progress whose code is in the caller's worktree.
func (t *txn) inProgressHere() []todo.Issue {
	return t.load(t.Issues().InProgressIn(t.me.Worktree))
}

func (t *txn) load(ids []todo.ID) []todo.Issue {
	issues := make([]todo.Issue, len(ids))
	for i, id := range ids {
		issues[i], _ = t.Issues().Get(id)
	}
	return issues
}

// offerHandoff gives a new session, unless it has work of its own, the issue most
// recently handed off in its worktree.
func (t *txn) offerHandoff() {
	var offer *todo.Issue
	for _, issue := range t.inProgressHere() {
		if t.holds(&issue) {
			return
		}
		if issue.Claim.Phase == todo.HandedOff && (offer == nil || issue.UpdatedAt.After(offer.UpdatedAt)) {
			offer = &issue
		}
	}
	if offer != nil {
		t.Focuses().Put(t.me.ID, todo.Focus{Session: t.me.ID, Issue: offer.ID, Offered: true})
	}
}

// inOthersFocus reports whether another live session is looking at an issue.
func (t *txn) inOthersFocus(id todo.ID) bool {
	for _, other := range t.Focuses().On(id) {
		if other != t.me.ID && t.alive(other) {
			return true
		}
	}
	return false
}
