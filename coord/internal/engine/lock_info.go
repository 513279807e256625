package engine

import (
	"fmt"
	"path/filepath"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
	"github.com/tandem/tandem/workspace"
)

// Obstacle describes a lock that is in the way of a wanted path or pattern.
func (t *Txn) Obstacle(wanted string, held workspace.Lock) api.Obstacle {
	t.noteWanted(wanted)
	message := wanted + " is locked"
	if string(held.Pattern) != wanted {
		message = fmt.Sprintf("%s overlaps %s, locked", wanted, held.Pattern)
	}
	if held.Shared {
		message += " (shared)"
	}
	message += " by " + t.DescribeSession(held.Session)
	if held.Issue != "" {
		message += " for " + string(held.Issue)
	}
	issue, _ := t.Issues().Get(held.Issue)
	message += PendingSuffix(&issue)

	// wanted is relative to the root, so a hint that is run in a subdirectory needs the whole path.
	typed := wanted
	if root := t.Project.Root(); root != t.Project.Dir {
		typed = filepath.ToSlash(root) + "/" + wanted
	}
	return api.Obstacle{Path: wanted, Lock: t.lockInfo(held), Message: message, TypedPath: typed}
}

// PendingSuffix ends a sentence about an issue with what its code waits for. It is empty if no code is pending.
func PendingSuffix(issue *todo.Issue) string {
	switch {
	case !workspace.Pending(issue):
		return ""
	case issue.Status == todo.InReview:
		return ", which waits for review"
	default:
		return ", which is approved and waits to land"
	}
}

// LockInfos describes locks as the API shows them.
func (t *Txn) LockInfos(locks []workspace.Lock) []api.LockInfo {
	// A session may have thousands of locks for one issue, so each such pair is looked up once.
	type owner struct {
		session session.ID
		issue   todo.ID
	}
	known := map[owner]api.LockInfo{}
	infos := make([]api.LockInfo, len(locks))
	for i, lock := range locks {
		whose := owner{lock.Session, lock.Issue}
		info, ok := known[whose]
		if !ok {
			info = t.lockInfo(lock)
			known[whose] = info
		}
		info.Lock = lock
		infos[i] = info
	}
	return infos
}

func (t *Txn) lockInfo(lock workspace.Lock) api.LockInfo {
	holder, _ := t.Sessions().Get(lock.Session)
	info := api.LockInfo{
		Lock:     lock,
		Agent:    holder.Actor.Kind,
		Worktree: t.Project.RootOf(holder.Worktree),
		Current:  lock.Session == t.Me.ID,
		State:    t.lockState(lock),
	}
	if t.Project.IsElsewhere(holder.Worktree) {
		info.Elsewhere = placeInTeam(holder.Worktree)
	}
	return info
}

func (t *Txn) lockState(lock workspace.Lock) api.LockState {
	issue, _ := t.Issues().Get(lock.Issue)
	switch {
	case !t.heldLock(lock).Binds():
		return api.LockStale
	case !workspace.Pending(&issue):
		return api.LockHeld
	case issue.Status == todo.InReview:
		return api.LockAwaitsReview
	default:
		return api.LockAwaitsLanding
	}
}
