package coord

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
	"github.com/tandem/tandem/workspace"
)

// Locks keeps sessions off each other's files, across all worktrees. Its methods
// take paths and patterns as typed in the project's directory.
type Locks struct{ p *Project }

// Locks returns the handle.
func (p *Project) Locks() Locks { return Locks{p} }

// LockInfo is a lock as others see it.
type LockInfo struct {
	workspace.Lock
	Agent session.Kind `json:"agent"`
	// Worktree is the path of the holder's, or empty if that is gone.
	Worktree string `json:"worktree"`
	// Current marks the caller's own lock.
	Current bool      `json:"current"`
	State   LockState `json:"state"`
}

// LockState says why a lock holds, or that it does not.
type LockState string

// The states. Only a stale lock binds nobody.
const (
	LockHeld          LockState = "held"
	LockAwaitsReview  LockState = "awaits_review"
	LockAwaitsLanding LockState = "awaits_landing"
	LockStale         LockState = "stale"
)

func (t *txn) lockState(lock workspace.Lock) LockState {
	issue, _ := t.Issues().Get(lock.Issue)
	switch {
	case !t.binds(lock):
		return LockStale
	case !workspace.Pending(&issue):
		return LockHeld
	case issue.Status == todo.InReview:
		return LockAwaitsReview
	default:
		return LockAwaitsLanding
	}
}

// lockInfos looks each holder up once for each of its issues, not for each lock.
func (t *txn) lockInfos(locks []workspace.Lock) []LockInfo {
	infos := make([]LockInfo, len(locks))
	known := map[workspace.Lock]LockInfo{}
	for i, lock := range locks {
		whose := workspace.Lock{Session: lock.Session, Issue: lock.Issue}
		info, ok := known[whose]
		if !ok {
			holder, _ := t.Sessions().Get(lock.Session)
			info = LockInfo{Agent: holder.Actor.Kind, Worktree: t.p.root(holder.Worktree), Current: lock.Session == t.me.ID, State: t.lockState(lock)}
			known[whose] = info
		}
		infos[i], infos[i].Lock = info, lock
	}
	return infos
}

// Lock is a request to lock files.
type Lock struct {
	// Patterns are files, directories or globs. The files need not exist.
	Patterns []string
	// Issue is what the locks are for, and end with. It defaults to the one that
	// the caller is working on, if any.
	Issue  string
	Shared bool
	// Wait is how long to wait for other sessions' locks to end.
	Wait time.Duration
}

// Lock grants all of a request or, with the code locked, none of it.
func (l Locks) Lock(ctx context.Context, req Lock) ([]LockInfo, error) {
	if len(req.Patterns) == 0 {
		return nil, fault.New(fault.Usage, "no file, directory or glob was named")
	}
	patterns, err := l.p.patterns(req.Patterns)
	if err != nil {
		return nil, err
	}
	return persist(ctx, l.p, req.Wait, fault.Locked, func() ([]LockInfo, error) {
		return write(ctx, l.p, "lock", func(t *txn) ([]LockInfo, error) { return t.lock(patterns, req) })
	})
}

func (t *txn) lock(patterns []workspace.Pattern, req Lock) ([]LockInfo, error) {
	issue, err := t.issueToLockFor(req.Issue)
	if err != nil {
		return nil, err
	}
	var exempt todo.ID
	if t.passesToMe(&issue) {
		t.warn("you have taken over %s from %s, to lock files for it", issue.ID, t.describe(issue.Claim.Session))
		if err := t.carryOn(&issue); err != nil {
			return nil, err
		}
		exempt = issue.ID
	}
	wanted := make([]workspace.Lock, len(patterns))
	for i, pattern := range patterns {
		wanted[i] = t.newLock(pattern, t.me.ID, issue.ID)
		wanted[i].Shared = req.Shared
		if issue.ID != "" {
			// Taken before the issue was, the same lock would outlive it.
			t.Locks().Delete(workspace.Lock{Pattern: pattern, Session: t.me.ID})
		}
	}
	if err := t.acquire(wanted, exempt); err != nil {
		return nil, err
	}
	for i := range wanted {
		wanted[i], _ = t.Locks().Get(wanted[i])
	}
	return t.lockInfos(wanted), nil
}

func (t *txn) issueToLockFor(ref string) (todo.Issue, error) {
	if ref == "" {
		if issue, ok := t.focus(); ok && issue.Status != todo.InReview && (t.holds(&issue) || t.passesToMe(&issue)) {
			return issue, nil
		}
		return todo.Issue{}, nil
	}
	issue, err := t.issue(ref)
	if err == nil && issue.Settled() {
		err = fault.New(fault.WrongStatus, "cannot lock files for %s: it is closed", issue.ID).
			WithHint("leave --issue out, or: td reopen %s", issue.ID)
	}
	return issue, err
}

// Unlock is a request to release locks.
type Unlock struct {
	// Patterns name locks, or the directories and globs that they lie in. None
	// means all of the caller's.
	Patterns []string
	// Issue keeps to the locks of one issue.
	Issue string
	// Take also breaks other sessions' locks that overlap the patterns. It needs a
	// Reason, which is recorded, and which those sessions are told.
	Take   bool
	Reason string
}

// Unlock releases locks, and returns them as they were.
func (l Locks) Unlock(ctx context.Context, req Unlock) ([]LockInfo, error) {
	patterns, err := l.p.patterns(req.Patterns)
	if err = cmp.Or(err, text.Check("the reason", req.Reason)); err != nil {
		return nil, err
	}
	if req.Take && len(patterns) == 0 && req.Issue == "" {
		return nil, fault.New(fault.Usage, "--take needs a pattern or an issue").WithHint("list the locks with: td locks")
	}
	if err := (Move{Reason: req.Reason}).needsReason("--take"); err != nil && req.Take {
		return nil, err
	}
	return write(ctx, l.p, "unlock", func(t *txn) ([]LockInfo, error) {
		own, others, err := t.toUnlock(patterns, req)
		if err != nil {
			return nil, err
		}
		released := t.lockInfos(slices.Concat(own, others))
		for _, lock := range own {
			t.Locks().Delete(lock)
		}
		t.breakLocks(others, req.Reason)
		return released, nil
	})
}

func (t *txn) toUnlock(patterns []workspace.Pattern, req Unlock) (own, others []workspace.Lock, err error) {
	ids, err := t.issueIDs(distinct([]string{req.Issue}))
	if err != nil {
		return nil, nil, err
	}
	named := len(patterns) > 0 || len(ids) > 0
	if len(patterns) == 0 {
		patterns = []workspace.Pattern{"**"}
	}
	var obstacles []Obstacle
	seen, letters := map[workspace.Lock]bool{}, t.p.letters()
	for _, pattern := range patterns {
		for _, held := range t.Locks().Overlapping(t.newLock(pattern, t.me.ID, ""), letters) {
			switch mine := t.mayUse(held); {
			case seen[held], len(ids) > 0 && held.Issue != ids[0]:
			case mine && pattern.Includes(held.Pattern, letters):
				own, seen[held] = append(own, held), true
			case mine:
				t.warn("you still hold %s, which overlaps %s", held.Pattern, pattern)
			case req.Take:
				others, seen[held] = append(others, held), true
			case named && t.binds(held):
				obstacles = append(obstacles, t.obstacle(string(pattern), held))
			}
		}
	}
	if len(own) == 0 && len(obstacles) > 0 {
		return nil, nil, fault.From(Refusal(obstacles)).
			WithHint("to break another session's lock, add --take --reason TEXT")
	}
	return own, others, nil
}

func (t *txn) breakLocks(locks []workspace.Lock, reason string) {
	for _, lock := range locks {
		if lock.Issue != "" {
			t.record(journal.Entry{Issue: lock.Issue, Type: journal.Audit,
				Text: fmt.Sprintf("broke the lock on %s, held by %s: %s", lock.Pattern, lock.Session, reason)})
		}
	}
	t.revoke(locks, reason)
}

// List returns the locks that bind, by pattern; with stale, the others too.
func (l Locks) List(ctx context.Context, stale bool) ([]LockInfo, error) {
	return read(ctx, l.p, func(t *txn) ([]LockInfo, error) {
		infos := slices.DeleteFunc(t.lockInfos(t.Locks().Held()), func(i LockInfo) bool { return i.State == LockStale && !stale })
		slices.SortStableFunc(infos, func(a, b LockInfo) int { return cmp.Compare(a.Pattern, b.Pattern) })
		return infos, nil
	})
}
