package workspace

import (
	"cmp"
	"slices"

	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// HeldLock is a stored lock, with the facts that decide whom it keeps out.
type HeldLock struct {
	Lock
	// HolderStale says that the lock's session is stale.
	HolderStale bool
	// IssuePending says that the code of the lock's issue is [Pending].
	IssuePending bool
	// Usable says that the lock is the asking session's own, or is for an issue that passes to that session.
	Usable bool
}

// Binds reports whether the lock keeps other sessions out.
func (h HeldLock) Binds() bool { return !h.HolderStale || h.IssuePending }

// Grant decides a request for a lock. The request is granted if no held lock is blocking. The lapsed locks must
// then be removed, so that a stale session which comes back does not hold the same files as the new holder.
//
// taking is an issue that the requester is taking over, or is empty. That issue's locks are about to be the
// requester's own, so they do not count.
func Grant(wanted Lock, held []HeldLock, taking todo.ID, letters Case) (blocking, lapsed []Lock) {
	for _, other := range held {
		changesHands := taking != "" && other.Issue == taking
		if other.Session == wanted.Session || changesHands || !wanted.Excludes(other.Lock, letters) {
			continue
		}
		if other.Binds() {
			blocking = append(blocking, other.Lock)
		} else {
			lapsed = append(lapsed, other.Lock)
		}
	}
	return blocking, lapsed
}

// Guard is given the locks on a file, and returns those that keep the asking session from changing it.
// Other sessions' shared locks do not, if the asking session has a lock on the file too.
func Guard(held []HeldLock) (blocking []Lock) {
	hasShare := slices.ContainsFunc(held, func(lock HeldLock) bool { return lock.Usable })
	for _, lock := range held {
		sharedWithAsker := lock.Shared && hasShare
		if lock.Binds() && !lock.Usable && !sharedWithAsker {
			blocking = append(blocking, lock.Lock)
		}
	}
	return blocking
}

// ContestedEdit is an edit of a file that nobody has locked, but that another session is changing for its own issue.
type ContestedEdit struct {
	// Worktree is where the editor is. OwnLink ties the file to the editor's issue, and is zero at its first edit.
	Worktree session.Worktree
	OwnLink  todo.Link
	// OtherLink ties the file to OtherIssue, which the session Other works on.
	OtherLink  todo.Link
	OtherIssue *todo.Issue
	Other      session.Session
	OtherStale bool
}

// SameWorktree reports whether both sessions are at work on one copy of the file, and would overwrite each other.
func (e ContestedEdit) SameWorktree() bool {
	atWork := e.OtherIssue.Status != todo.Closed && !e.OtherStale
	return atWork && cmp.Or(e.OtherIssue.Claim.Worktree, e.Other.Worktree) == e.Worktree
}

// Refused reports whether the edit must not be made. exclusive says that the project treats every edit as a lock.
// If both have changed the file already, only the one who came later is refused, so that the other can finish.
func (e ContestedEdit) Refused(exclusive bool) bool {
	editorWasFirst := e.OwnLink.Path != "" && e.OwnLink.At.Before(e.OtherLink.At)
	return !editorWasFirst && (exclusive || e.SameWorktree())
}
