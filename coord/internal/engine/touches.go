package engine

import (
	"fmt"
	"slices"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
	"github.com/tandem/tandem/workspace"
)

// TouchLocks makes the locks that a holder would need for the files that an issue is expected to change.
func (t *Txn) TouchLocks(issue *todo.Issue, holder session.ID) []workspace.Lock {
	locks := make([]workspace.Lock, len(issue.Touches))
	for i, pattern := range issue.Touches {
		locks[i] = t.NewLock(workspace.Pattern(pattern), holder, issue.ID)
	}
	return locks
}

// LockTouches locks, for an issue's holder, the files that the issue is expected to change.
func (t *Txn) LockTouches(issue *todo.Issue) error {
	if err := t.GrantLocks(t.TouchLocks(issue, issue.Claim.Session), issue.ID); err != nil {
		failure := fault.From(err)
		failure.Message = fmt.Sprintf("%s touches locked files: %s", issue.ID, failure.Message)
		return failure.WithHint("take other work with: td next --claim")
	}
	return nil
}

// TouchesLocked reports whether the caller would be refused the locks on what an issue touches.
func (t *Txn) TouchesLocked(issue *todo.Issue) bool {
	return slices.ContainsFunc(t.TouchLocks(issue, t.Me.ID), func(wanted workspace.Lock) bool {
		blocking, _ := t.askForLock(wanted, issue.ID)
		return len(blocking) > 0
	})
}

// SetTouches replaces what an issue touches, and its holder's locks on that. A nil list changes nothing.
func (t *Txn) SetTouches(issue *todo.Issue, typed *[]string) error {
	if typed == nil {
		return nil
	}
	patterns, err := t.Project.Patterns(*typed)
	if err != nil {
		return err
	}
	for _, lock := range t.TouchLocks(issue, issue.Claim.Session) {
		if slices.Contains(patterns, lock.Pattern) {
			continue
		}
		if err := t.dropTouchLock(lock); err != nil {
			return err
		}
	}
	issue.Touches = nil
	for _, pattern := range patterns {
		issue.Touches = append(issue.Touches, string(pattern))
	}
	if !issue.Claim.Held() {
		return nil
	}
	return t.LockTouches(issue)
}

// dropTouchLock removes the lock on a pattern that an issue is to stop touching. Anyone
// may update an issue, so this refuses to end a lock that another session relies on.
func (t *Txn) dropTouchLock(lock workspace.Lock) error {
	stored, ok := t.Locks().Get(lock)
	if !ok {
		return nil
	}
	held := t.heldLock(stored)
	if held.Binds() && !held.Usable {
		holder := t.DescribeSession(held.Session)
		return fault.New(fault.Locked, "that would end the lock on %s, held by %s", held.Pattern, holder).
			WithHint("keep it in the list, or break it first with: td unlock PATTERN --take --reason TEXT")
	}
	t.Locks().Delete(lock)
	return nil
}
