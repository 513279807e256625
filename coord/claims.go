package coord

import (
	"context"
	"fmt"

	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// Claims decides who works on what. An issue has at most one holder.
type Claims struct{ p *Project }

// Claims returns the handle.
func (p *Project) Claims() Claims { return Claims{p} }

// Start is a request to start issues.
type Start struct {
	Move
	// Unblock starts an issue even though it is blocked.
	Unblock bool
}

// Start claims issues for the caller. Given one, it also puts that in focus.
func (c Claims) Start(ctx context.Context, req Start) ([]Result, error) {
	return each(ctx, c.p, "start", req.Issues, func(t *txn, issue *todo.Issue) (Result, error) {
		result, err := t.start(issue, req)
		if len(req.Issues) <= 1 {
			t.setFocus(issue.ID)
		}
		return result, err
	})
}

func (t *txn) start(issue *todo.Issue, req Start) (Result, error) {
	if issue.Status != todo.Blocked || !req.Unblock {
		if err := issue.Allows(todo.Start); err != nil {
			return Result{}, err
		}
	}
	already := issue.Status == todo.InProgress && t.holds(issue)
	if err := t.take(issue, req.Move); err != nil {
		return Result{}, err
	}
	var result Result
	if already {
		if issue.Claim.Phase == todo.HandedOff {
			issue.Claim.Phase = todo.Working
		}
		t.Issues().Put(*issue)
		result = t.repeated(Started, issue)
	} else {
		if err := t.lockTouches(issue); err != nil {
			return Result{}, err
		}
		issue.Status = todo.InProgress
		at, err := t.head(issue.Claim.Worktree)
		if err != nil {
			return Result{}, err
		}
		t.record(journal.Entry{Issue: issue.ID, Type: journal.Started, Text: req.Reason, Git: at})
		result = t.done(Started, issue)
		result.Git = Revision{at.Branch, at.Commit}
	}
	if issue.Claim.Worktree != t.me.Worktree {
		result.Worktree = t.p.root(issue.Claim.Worktree)
	}
	if unmet := t.unmet(issue); len(unmet) > 0 {
		t.warn("%s depends on unfinished work: %s", issue.ID, text.Join(unmet, " "))
	}
	for _, holdback := range t.holdbacksOf(issue) {
		t.warn("%s is %s", issue.ID, holdback)
	}
	return t.withRelated(result), t.warnIfBehind(issue)
}

// Unstart gives issues up. They are open again, for anyone.
func (c Claims) Unstart(ctx context.Context, move Move) ([]Result, error) {
	return each(ctx, c.p, "unstart", move.Issues, func(t *txn, issue *todo.Issue) (Result, error) {
		return t.unstart(issue, move)
	})
}

func (t *txn) unstart(issue *todo.Issue, move Move) (Result, error) {
	if issue.Status == todo.Open {
		return t.repeated(Unstarted, issue), nil
	}
	if err := issue.Allows(todo.Unstart); err != nil {
		return Result{}, err
	}
	if err := t.overrule(issue, move, "released"); err != nil {
		return Result{}, err
	}
	t.release(issue)
	issue.Status = todo.Open
	t.note(issue, journal.Released, move.Reason)
	return t.done(Unstarted, issue), nil
}

// Block marks issues as unable to go on. A holder keeps its claim, and is told.
func (c Claims) Block(ctx context.Context, move Move) ([]Result, error) {
	return each(ctx, c.p, "block", move.Issues, func(t *txn, issue *todo.Issue) (Result, error) {
		return t.block(issue, move)
	})
}

func (t *txn) block(issue *todo.Issue, move Move) (Result, error) {
	if issue.Status == todo.Blocked {
		return t.repeated(Blocked, issue), nil
	}
	if err := issue.Allows(todo.Block); err != nil {
		return Result{}, err
	}
	issue.Status = todo.Blocked
	t.note(issue, journal.Blocker, move.Reason)
	t.tell(issue.Claim.Session, "%s blocked your issue %s%s", t.describe(t.me.ID), issue.ID, because(move.Reason))
	return t.done(Blocked, issue), nil
}

// Unblock returns issues to their holders, or to open if they have none.
func (c Claims) Unblock(ctx context.Context, move Move) ([]Result, error) {
	return each(ctx, c.p, "unblock", move.Issues, func(t *txn, issue *todo.Issue) (Result, error) {
		return t.unblock(issue, move)
	})
}

func (t *txn) unblock(issue *todo.Issue, move Move) (Result, error) {
	if issue.Status == todo.Open || issue.Status == todo.InProgress {
		return t.repeated(Unblocked, issue), nil
	}
	if err := issue.Allows(todo.Unblock); err != nil {
		return Result{}, err
	}
	if issue.Status = todo.Open; issue.Claim.Held() {
		issue.Status = todo.InProgress
	}
	t.note(issue, journal.Unblocked, move.Reason)
	return t.done(Unblocked, issue), nil
}

func because(reason string) string {
	if reason == "" {
		return ""
	}
	return fmt.Sprintf(": %s", reason)
}
