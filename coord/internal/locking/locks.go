package locking

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
	"github.com/tandem/tandem/workspace"
)

// Lock grants all of a request or, with the code locked, none of it.
func Lock(ctx context.Context, p *engine.Project, req api.Lock) ([]api.LockInfo, error) {
	if len(req.Patterns) == 0 {
		return nil, fault.New(fault.Usage, "no file, directory or glob was named")
	}
	patterns, err := p.Patterns(req.Patterns)
	if err != nil {
		return nil, err
	}
	return engine.RetryUntil(ctx, p, req.Wait, fault.Locked, func() ([]api.LockInfo, error) {
		return engine.Write(ctx, p, "lock", func(t *engine.Txn) ([]api.LockInfo, error) { return lock(t, patterns, req) })
	})
}

func lock(t *engine.Txn, patterns []workspace.Pattern, req api.Lock) ([]api.LockInfo, error) {
	issue, err := issueToLockFor(t, req.Issue)
	if err != nil {
		return nil, err
	}
	var exempt todo.ID
	if t.PassesToMe(&issue) {
		t.Warn("you have taken over %s from %s, to lock files for it", issue.ID, t.DescribeSession(issue.Claim.Session))
		if err := t.NoteWorkOn(&issue); err != nil {
			return nil, err
		}
		exempt = issue.ID
	}
	wanted := make([]workspace.Lock, len(patterns))
	for i, pattern := range patterns {
		wanted[i] = t.NewLock(pattern, t.Me.ID, issue.ID)
		wanted[i].Shared = req.Shared
		if issue.ID != "" {
			// Taken before the issue was, the same lock would outlive it.
			t.Locks().Delete(workspace.Lock{Pattern: pattern, Session: t.Me.ID})
		}
	}
	if err := t.GrantLocks(wanted, exempt); err != nil {
		return nil, err
	}
	for i := range wanted {
		wanted[i], _ = t.Locks().Get(wanted[i])
	}
	return t.LockInfos(wanted), nil
}

func issueToLockFor(t *engine.Txn, ref string) (todo.Issue, error) {
	if ref == "" {
		if issue, ok := t.Focus(); ok && issue.Status != todo.InReview && (t.Holds(&issue) || t.PassesToMe(&issue)) {
			return issue, nil
		}
		return todo.Issue{}, nil
	}
	issue, err := t.FindIssue(ref)
	if err == nil && issue.Settled() {
		err = fault.New(fault.WrongStatus, "cannot lock files for %s: it is closed", issue.ID).
			WithHint("leave --issue out, or: td reopen %s", issue.ID)
	}
	return issue, err
}

// Unlock releases locks, and returns them as they were.
func Unlock(ctx context.Context, p *engine.Project, req api.Unlock) ([]api.LockInfo, error) {
	patterns, err := p.Patterns(req.Patterns)
	if err = cmp.Or(err, text.Check("the reason", req.Reason)); err != nil {
		return nil, err
	}
	if req.Take && len(patterns) == 0 && req.Issue == "" {
		return nil, fault.New(fault.Usage, "--take needs a pattern or an issue").WithHint("list the locks with: td locks")
	}
	if err := engine.RequireReason(api.Move{Reason: req.Reason}, "--take"); err != nil && req.Take {
		return nil, err
	}
	return engine.Write(ctx, p, "unlock", func(t *engine.Txn) ([]api.LockInfo, error) {
		own, others, err := toUnlock(t, patterns, req)
		if err != nil {
			return nil, err
		}
		released := t.LockInfos(slices.Concat(own, others))
		for _, lock := range own {
			t.Locks().Delete(lock)
		}
		breakLocks(t, others, req.Reason)
		return released, nil
	})
}

func toUnlock(t *engine.Txn, patterns []workspace.Pattern, req api.Unlock) (own, others []workspace.Lock, err error) {
	ids, err := t.FindIssueIDs(lists.Distinct([]string{req.Issue}))
	if err != nil {
		return nil, nil, err
	}
	named := len(patterns) > 0 || len(ids) > 0
	if len(patterns) == 0 {
		patterns = []workspace.Pattern{"**"}
	}
	var obstacles []api.Obstacle
	seen, letters := map[workspace.Lock]bool{}, t.Project.LetterCase()
	for _, pattern := range patterns {
		for _, held := range t.Locks().Overlapping(t.NewLock(pattern, t.Me.ID, ""), letters) {
			switch mine := t.MayUseLock(held); {
			case seen[held], len(ids) > 0 && held.Issue != ids[0]:
			case mine && pattern.Includes(held.Pattern, letters):
				own, seen[held] = append(own, held), true
			case mine:
				t.Warn("you still hold %s, which overlaps %s", held.Pattern, pattern)
			case req.Take:
				others, seen[held] = append(others, held), true
			case named && t.LockBinds(held):
				obstacles = append(obstacles, t.Obstacle(string(pattern), held))
			}
		}
	}
	if len(own) == 0 && len(obstacles) > 0 {
		return nil, nil, fault.From(api.Refusal(obstacles)).
			WithHint("to break another session's lock, add --take --reason TEXT")
	}
	return own, others, nil
}

func breakLocks(t *engine.Txn, locks []workspace.Lock, reason string) {
	for _, lock := range locks {
		if lock.Issue != "" {
			t.RecordEntry(journal.Entry{Issue: lock.Issue, Type: journal.Audit,
				Text: fmt.Sprintf("broke the lock on %s, held by %s: %s", lock.Pattern, lock.Session, reason)})
		}
	}
	t.RevokeLocks(locks, reason)
}

// List returns the locks that bind, by pattern; with stale, the others too.
func List(ctx context.Context, p *engine.Project, stale bool) ([]api.LockInfo, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) ([]api.LockInfo, error) {
		infos := slices.DeleteFunc(t.LockInfos(t.Locks().Held()), func(i api.LockInfo) bool { return i.State == api.LockStale && !stale })
		slices.SortStableFunc(infos, func(a, b api.LockInfo) int { return cmp.Compare(a.Pattern, b.Pattern) })
		return infos, nil
	})
}
