package engine

import (
	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
	"github.com/tandem/tandem/workspace"
)

// HeldLocks adds to each lock the facts that the rules in package workspace need.
func (t *Txn) HeldLocks(locks []workspace.Lock) []workspace.HeldLock {
	held := make([]workspace.HeldLock, len(locks))
	for i, lock := range locks {
		held[i] = t.heldLock(lock)
	}
	return held
}

func (t *Txn) heldLock(lock workspace.Lock) workspace.HeldLock {
	if lock.Session == t.Me.ID {
		return workspace.HeldLock{Lock: lock, Usable: true}
	}
	held := workspace.HeldLock{Lock: lock, HolderStale: !t.Alive(lock.Session)}
	if issue, ok := t.Issues().Get(lock.Issue); ok {
		held.IssuePending = workspace.Pending(&issue)
		held.Usable = t.PassesToMe(&issue)
	}
	return held
}

// NewLock makes an exclusive lock, as of now. It does not store it.
func (t *Txn) NewLock(pattern workspace.Pattern, holder session.ID, issue todo.ID) workspace.Lock {
	return workspace.Lock{Pattern: pattern, File: t.Project.isFile(pattern), Session: holder, Issue: issue, At: t.Now}
}

// askForLock asks [workspace.Grant] about the stored locks that overlap the wanted one.
func (t *Txn) askForLock(wanted workspace.Lock, taking todo.ID) (blocking, lapsed []workspace.Lock) {
	letters := t.Project.LetterCase()
	return workspace.Grant(wanted, t.HeldLocks(t.Locks().Overlapping(wanted, letters)), taking, letters)
}

// GrantLocks stores all the locks or, if any is refused, none. Every new lock comes through
// here. taking is the issue that the locks' session is taking over, if there is one.
func (t *Txn) GrantLocks(wanted []workspace.Lock, taking todo.ID) error {
	var obstacles []api.Obstacle
	var allLapsed []workspace.Lock
	for _, lock := range wanted {
		blocking, lapsed := t.askForLock(lock, taking)
		for _, held := range blocking {
			obstacles = append(obstacles, t.Obstacle(string(lock.Pattern), held))
		}
		allLapsed = append(allLapsed, lapsed...)
	}
	if len(obstacles) > 0 {
		return api.Refusal(obstacles)
	}

	t.granted = t.granted || len(wanted) > 0
	t.RevokeLocks(allLapsed, "your session was stale")
	for _, lock := range wanted {
		// A lock that is asked for again keeps its age.
		if held, ok := t.Locks().Get(lock); ok {
			lock.At = held.At
		}
		t.Locks().Put(lock)
	}
	return nil
}

// RevokeLocks removes other sessions' locks, and leaves each of those sessions one notice.
func (t *Txn) RevokeLocks(locks []workspace.Lock, why string) {
	var losers []session.ID
	lost := map[session.ID][]string{}
	for _, lock := range locks {
		if _, held := t.Locks().Get(lock); !held {
			continue // it was listed twice
		}
		t.Locks().Delete(lock)
		if lost[lock.Session] == nil {
			losers = append(losers, lock.Session)
		}
		lost[lock.Session] = append(lost[lock.Session], string(lock.Pattern))
	}
	for _, loser := range losers {
		patterns := lists.JoinFirst(5, lost[loser], ", ")
		t.LeaveNotice(loser, "%s broke your lock on %s: %s", t.DescribeSession(t.Me.ID), patterns, why)
	}
}
