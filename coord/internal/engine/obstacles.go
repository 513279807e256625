package engine

import (
	"fmt"
	"path/filepath"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/todo"
	"github.com/tandem/tandem/workspace"
)

func (t *Txn) Obstacle(wanted string, held workspace.Lock) api.Obstacle {
	info := t.LockInfos([]workspace.Lock{held})[0]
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
	typed := wanted
	if root := t.Project.Root(); root != t.Project.Dir {
		typed = filepath.ToSlash(root) + "/" + wanted
	}
	return api.Obstacle{Path: wanted, Lock: info, Message: message + PendingSuffix(&issue), TypedPath: typed}
}

// PendingSuffix finishes a sentence about an issue whose code is pending; else it is empty.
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

func (t *Txn) lockState(lock workspace.Lock) api.LockState {
	issue, _ := t.Issues().Get(lock.Issue)
	switch {
	case !t.LockBinds(lock):
		return api.LockStale
	case !workspace.Pending(&issue):
		return api.LockHeld
	case issue.Status == todo.InReview:
		return api.LockAwaitsReview
	default:
		return api.LockAwaitsLanding
	}
}

// LockInfos looks each holder up once for each of its issues, not for each lock.
func (t *Txn) LockInfos(locks []workspace.Lock) []api.LockInfo {
	infos := make([]api.LockInfo, len(locks))
	known := map[workspace.Lock]api.LockInfo{}
	for i, lock := range locks {
		whose := workspace.Lock{Session: lock.Session, Issue: lock.Issue}
		info, ok := known[whose]
		if !ok {
			holder, _ := t.Sessions().Get(lock.Session)
			info = api.LockInfo{Agent: holder.Actor.Kind, Worktree: t.Project.RootOf(holder.Worktree), Current: lock.Session == t.Me.ID, State: t.lockState(lock)}
			known[whose] = info
		}
		infos[i], infos[i].Lock = info, lock
	}
	return infos
}
