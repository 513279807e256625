package locking

import (
	"context"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/session"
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
	var refused session.ID
	use := func(t *engine.Txn) ([]api.LockInfo, error) {
		if len(p.Store.Refusal(t.Me.Line).Patterns) > 0 {
			refused = t.Me.Line
		}
		return lockPatterns(t, patterns, req)
	}
	attempt := func() ([]api.LockInfo, error) { return engine.Write(ctx, p, "lock", use) }
	locks, err := attempt()
	if req.Wait > 0 && fault.Is(err, fault.Locked) {
		endWait := showWait(ctx, p, patterns)
		locks, err = engine.RetryUntil(ctx, p, req.Wait, fault.Locked, attempt)
		endWait()
	}
	if err != nil {
		return nil, err
	}
	// The check runs git, so it is made only for a caller that was refused, or expected to be: the holder's
	// work may have landed a moment before the wait began.
	if refused != "" || req.Wait > 0 {
		warnIfOutdated(ctx, p, patterns)
	}
	if refused != "" {
		forgetRefusal(p, refused, patterns)
	}
	return locks, nil
}

func lockPatterns(t *engine.Txn, patterns []workspace.Pattern, req api.Lock) ([]api.LockInfo, error) {
	issue, err := issueToLockFor(t, req.Issue)
	if err != nil {
		return nil, err
	}
	var taking todo.ID
	if t.PassesToMe(&issue) {
		t.Warn("you have taken over %s from %s, to lock files for it", issue.ID, t.DescribeSession(issue.Claim.Session))
		if err := t.NoteWorkOn(&issue); err != nil {
			return nil, err
		}
		taking = issue.ID
	}
	wanted := make([]workspace.Lock, len(patterns))
	for i, pattern := range patterns {
		wanted[i] = t.NewLock(pattern, t.Me.ID, issue.ID)
		wanted[i].Shared = req.Shared
		if issue.ID != "" {
			// The caller may have locked this before it had an issue. That lock would stay after the issue landed.
			t.Locks().Delete(workspace.Lock{Pattern: pattern, Session: t.Me.ID})
		}
	}
	if err := t.GrantLocks(wanted, taking); err != nil {
		return nil, err
	}
	granted := make([]workspace.Lock, len(wanted))
	for i, lock := range wanted {
		granted[i], _ = t.Locks().Get(lock)
	}
	return t.LockInfos(granted), nil
}

// issueToLockFor is the issue that was named or else the one that the caller is working on. It may be the zero Issue.
func issueToLockFor(t *engine.Txn, ref string) (todo.Issue, error) {
	if ref == "" {
		return issueInHand(t), nil
	}
	issue, err := t.FindIssue(ref)
	if err != nil {
		return todo.Issue{}, err
	}
	if issue.Settled() {
		return todo.Issue{}, fault.New(fault.WrongStatus, "cannot lock files for %s: it is closed", issue.ID).
			WithHint("leave --issue out, or: td reopen %s", issue.ID)
	}
	return issue, t.RefuseLateWrite(&issue)
}

// issueInHand is the caller's focus, if the caller is working on it, and otherwise the zero Issue.
func issueInHand(t *engine.Txn) todo.Issue {
	issue, focused := t.Focus()
	if !focused || issue.Status == todo.InReview {
		return todo.Issue{}
	}
	if t.Holds(&issue) || t.PassesToMe(&issue) {
		return issue
	}
	return todo.Issue{}
}
