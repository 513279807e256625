package engine

import (
	"fmt"
	"slices"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
	"github.com/tandem/tandem/workspace"
)

// This file is the one place where a lock is granted, passed on or ended unasked.
// Two sessions' stored locks never exclude each other: a stale lock is removed by
// whoever locks over it, so a session that comes back cannot revive a conflict.

// LockBinds reports whether a lock keeps other sessions out.
func (t *Txn) LockBinds(lock workspace.Lock) bool {
	if t.Alive(lock.Session) {
		return true
	}
	issue, ok := t.Issues().Get(lock.Issue)
	return ok && workspace.Pending(&issue)
}

// MayUseLock reports whether a lock is the caller's, or comes with work that passes to it.
func (t *Txn) MayUseLock(lock workspace.Lock) bool {
	if lock.Session == t.Me.ID {
		return true
	}
	issue, ok := t.Issues().Get(lock.Issue)
	return ok && t.PassesToMe(&issue)
}

// rivals finds the other sessions' locks that exclude the wanted one. Those of
// the issue exempt are about to change hands with it.
func (t *Txn) rivals(wanted workspace.Lock, exempt todo.ID) (binding, lapsed []workspace.Lock) {
	for _, held := range t.Locks().Overlapping(wanted, t.Project.LetterCase()) {
		switch {
		case held.Session == wanted.Session, exempt != "" && held.Issue == exempt, !wanted.Excludes(held, t.Project.LetterCase()):
		case t.LockBinds(held):
			binding = append(binding, held)
		default:
			lapsed = append(lapsed, held)
		}
	}
	return binding, lapsed
}

// GrantLocks grants all the locks or, by failing the transaction, none.
func (t *Txn) GrantLocks(wanted []workspace.Lock, exempt todo.ID) error {
	var obstacles []api.Obstacle
	var lapsed []workspace.Lock
	for _, lock := range wanted {
		binding, stale := t.rivals(lock, exempt)
		for _, held := range binding {
			obstacles = append(obstacles, t.Obstacle(string(lock.Pattern), held))
		}
		lapsed = append(lapsed, stale...)
	}
	if len(obstacles) > 0 {
		return api.Refusal(obstacles)
	}
	t.RevokeLocks(lapsed, "your session was stale")
	for _, lock := range wanted {
		if held, ok := t.Locks().Get(lock); ok {
			lock.At = held.At
		}
		t.Locks().Put(lock)
	}
	return nil
}

// RevokeLocks removes other sessions' locks, and tells each session once.
func (t *Txn) RevokeLocks(locks []workspace.Lock, why string) {
	var losers []session.ID
	lost := map[session.ID][]string{}
	for _, lock := range locks {
		if _, held := t.Locks().Get(lock); !held {
			continue
		}
		t.Locks().Delete(lock)
		if lost[lock.Session] == nil {
			losers = append(losers, lock.Session)
		}
		lost[lock.Session] = append(lost[lock.Session], string(lock.Pattern))
	}
	for _, loser := range losers {
		t.LeaveNotice(loser, "%s broke your lock on %s: %s", t.DescribeSession(t.Me.ID), lists.JoinFirst(5, lost[loser], ", "), why)
	}
}

func (t *Txn) NewLock(pattern workspace.Pattern, holder session.ID, issue todo.ID) workspace.Lock {
	return workspace.Lock{Pattern: pattern, File: t.Project.isFile(pattern), Session: holder, Issue: issue, At: t.Now}
}

func (t *Txn) TouchLocks(issue *todo.Issue, holder session.ID) []workspace.Lock {
	locks := make([]workspace.Lock, len(issue.Touches))
	for i, pattern := range issue.Touches {
		locks[i] = t.NewLock(workspace.Pattern(pattern), holder, issue.ID)
	}
	return locks
}

// LockTouches locks, for its holder, the files that an issue is expected to change.
func (t *Txn) LockTouches(issue *todo.Issue) error {
	if err := t.GrantLocks(t.TouchLocks(issue, issue.Claim.Session), issue.ID); err != nil {
		failure := fault.From(err)
		failure.Message = fmt.Sprintf("%s touches locked files: %s", issue.ID, failure.Message)
		return failure.WithHint("take other work with: td next --claim")
	}
	return nil
}

// TouchesLocked reports whether the caller could not lock what an issue touches.
func (t *Txn) TouchesLocked(issue *todo.Issue) bool {
	return slices.ContainsFunc(t.TouchLocks(issue, t.Me.ID), func(wanted workspace.Lock) bool {
		binding, _ := t.rivals(wanted, issue.ID)
		return len(binding) > 0
	})
}

// SetTouches replaces what an issue touches, and the locks that it holds for that.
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
		if held, ok := t.Locks().Get(lock); ok && t.LockBinds(held) && !t.MayUseLock(held) {
			return fault.New(fault.Locked, "that would end the lock on %s, held by %s", held.Pattern, t.DescribeSession(held.Session)).
				WithHint("keep it in the list, or break it first with: td unlock PATTERN --take --reason TEXT")
		}
		t.Locks().Delete(lock)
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

// updateLocksOfChangedIssues makes locks end and change hands with their issues. It runs after
// every use case, so that no way of changing an issue can leave them behind.
func (t *Txn) updateLocksOfChangedIssues() {
	for before, after := range t.Locks().ChangedIssues() {
		switch heir := after.Claim.Session; {
		case workspace.LocksEnd(before, after):
			for _, lock := range t.Locks().For(after.ID) {
				t.Locks().Delete(lock)
			}
		case heir != "" && heir != before.Claim.Session:
			t.inherit(after, before.Claim.Session)
		}
	}
}

// inherit gives an issue's new holder the locks that its last one had for it or,
// if it had no holder, that anyone had.
func (t *Txn) inherit(issue *todo.Issue, from session.ID) {
	var inherited []workspace.Lock
	for _, lock := range t.Locks().For(issue.ID) {
		if lock.Session != issue.Claim.Session && (from == "" || lock.Session == from) {
			t.Locks().Delete(lock)
			lock.Session = issue.Claim.Session
			inherited = append(inherited, lock)
		}
	}
	for _, lock := range inherited {
		if err := t.GrantLocks([]workspace.Lock{lock}, ""); err != nil {
			t.Warn("a lock did not come with %s: %v", issue.ID, err)
		}
	}
}

// passLocks gives a session's locks to its successor.
func (t *Txn) passLocks(from, to session.ID) {
	for _, lock := range t.Locks().Of(from) {
		t.Locks().Delete(lock)
		lock.Session = to
		t.Locks().Put(lock)
	}
}

// dropLocks removes the locks of a session that is ending, except those that
// will end or change hands with an issue.
func (t *Txn) dropLocks(of session.ID) {
	for _, lock := range t.Locks().Of(of) {
		if issue, _ := t.Issues().Get(lock.Issue); issue.Claim.Session != of && !workspace.Pending(&issue) {
			t.Locks().Delete(lock)
		}
	}
}
