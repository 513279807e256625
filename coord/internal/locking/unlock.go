package locking

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
	"github.com/tandem/tandem/workspace"
)

// Unlock releases locks, and returns them as they were.
func Unlock(ctx context.Context, p *engine.Project, req api.Unlock) ([]api.LockInfo, error) {
	patterns, err := p.Patterns(req.Patterns)
	if err != nil {
		return nil, err
	}
	if err := checkUnlock(req); err != nil {
		return nil, err
	}
	return engine.Write(ctx, p, "unlock", func(t *engine.Txn) ([]api.LockInfo, error) {
		own, others, err := locksToRelease(t, patterns, req)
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

func checkUnlock(req api.Unlock) error {
	if err := text.Check("the reason", req.Reason); err != nil {
		return err
	}
	if !req.Take {
		return nil
	}
	if len(req.Patterns) == 0 && req.Issue == "" {
		return fault.New(fault.Usage, "--take needs a pattern or an issue").WithHint("list the locks with: td locks")
	}
	return engine.RequireReason(api.Move{Reason: req.Reason}, "--take")
}

// locksToRelease finds the caller's own locks that a request covers and, with --take, the other sessions'
// locks that it overlaps. It fails if the request named something that only other sessions have locked.
func locksToRelease(
	t *engine.Txn, patterns []workspace.Pattern, req api.Unlock,
) (own, others []workspace.Lock, err error) {
	var onlyIssue todo.ID
	if ref := strings.TrimSpace(req.Issue); ref != "" {
		issue, err := t.FindIssue(ref)
		if err != nil {
			return nil, nil, err
		}
		onlyIssue = issue.ID
	}
	named := len(patterns) > 0 || onlyIssue != ""
	if len(patterns) == 0 {
		patterns = []workspace.Pattern{"**"}
	}

	var obstacles []api.Obstacle
	chosen := map[workspace.Lock]bool{}
	letters := t.Project.LetterCase()
	for _, pattern := range patterns {
		overlapping := t.Locks().Overlapping(t.NewLock(pattern, t.Me.ID, ""), letters)
		for _, held := range t.HeldLocks(overlapping) {
			forOtherIssue := onlyIssue != "" && held.Issue != onlyIssue
			if chosen[held.Lock] || forOtherIssue {
				continue
			}
			switch {
			case held.Usable && pattern.Includes(held.Pattern, letters):
				chosen[held.Lock] = true
				own = append(own, held.Lock)
			case held.Usable:
				t.Warn("you still hold %s, which overlaps %s", held.Pattern, pattern)
			case req.Take:
				chosen[held.Lock] = true
				others = append(others, held.Lock)
			case named && held.Binds():
				obstacles = append(obstacles, t.Obstacle(string(pattern), held.Lock))
			}
		}
	}
	if len(own) == 0 && len(obstacles) > 0 {
		return nil, nil, fault.From(api.Refusal(obstacles)).
			WithHint("to break another session's lock, add --take --reason TEXT")
	}
	return own, others, nil
}

// breakLocks removes other sessions' locks, and records that in the timelines of their issues.
func breakLocks(t *engine.Txn, locks []workspace.Lock, reason string) {
	for _, lock := range locks {
		if lock.Issue != "" {
			words := fmt.Sprintf("broke the lock on %s, held by %s: %s", lock.Pattern, lock.Session, reason)
			t.RecordEntry(journal.Entry{Issue: lock.Issue, Type: journal.Audit, Text: words})
		}
	}
	t.RevokeLocks(locks, reason)
}
