package engine

import (
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
	"github.com/tandem/tandem/workspace"
)

// updateLocksOfChangedIssues makes locks end and change hands with their issues. It runs
// at the end of every write, so that no use case can change an issue and forget its locks.
func (t *Txn) updateLocksOfChangedIssues() {
	for before, after := range t.Locks().ChangedIssues() {
		hasNewHolder := after.Claim.Held() && after.Claim.Session != before.Claim.Session
		switch {
		case workspace.LocksEnd(before, after):
			for _, lock := range t.Locks().For(after.ID) {
				t.Locks().Delete(lock)
			}
		case hasNewHolder:
			t.inheritLocks(after, before.Claim.Session)
		}
	}
}

// inheritLocks gives an issue's new holder the locks that the last holder had for the
// issue. If there was no holder, it gives the new one the locks that anyone had for it.
func (t *Txn) inheritLocks(issue *todo.Issue, lastHolder session.ID) {
	var inherited []workspace.Lock
	for _, lock := range t.Locks().For(issue.ID) {
		changesHands := lastHolder == "" || lock.Session == lastHolder
		if changesHands && lock.Session != issue.Claim.Session {
			t.Locks().Delete(lock)
			lock.Session = issue.Claim.Session
			inherited = append(inherited, lock)
		}
	}
	// Each is asked for anew, because the last holder may still have an overlapping lock for other work.
	for _, lock := range inherited {
		if err := t.GrantLocks([]workspace.Lock{lock}, ""); err != nil {
			t.Warn("a lock did not come with %s: %v", issue.ID, err)
		}
	}
}

// passLocks gives all of a session's locks to its successor.
func (t *Txn) passLocks(from, to session.ID) {
	for _, lock := range t.Locks().Of(from) {
		t.Locks().Delete(lock)
		lock.Session = to
		t.Locks().Put(lock)
	}
}

// dropLocks removes the locks of a session that is ending. It leaves those of an issue that the
// session still holds or that has code pending, since they end or change hands with the issue.
func (t *Txn) dropLocks(of session.ID) {
	for _, lock := range t.Locks().Of(of) {
		issue, _ := t.Issues().Get(lock.Issue)
		if issue.Claim.Session != of && !workspace.Pending(&issue) {
			t.Locks().Delete(lock)
		}
	}
}
