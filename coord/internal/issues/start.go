package issues

import (
	"context"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/finding"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// Start claims issues for the caller. Given one, it also puts that in focus.
func Start(ctx context.Context, p *engine.Project, req api.Start) ([]api.Result, error) {
	return engine.Each(ctx, p, "start", req.Issues, func(t *engine.Txn, issue *todo.Issue) (api.Result, error) {
		result, err := StartOne(t, issue, req)
		if len(req.Issues) <= 1 {
			t.SetFocus(issue.ID)
		}
		return result, err
	})
}

func StartOne(t *engine.Txn, issue *todo.Issue, req api.Start) (api.Result, error) {
	if issue.Status != todo.Blocked || !req.Unblock {
		if err := issue.Allows(todo.Start); err != nil {
			return api.Result{}, err
		}
	}
	already := issue.Status == todo.InProgress && t.Holds(issue)
	if err := t.TakeIssue(issue, req.Move); err != nil {
		return api.Result{}, err
	}
	var result api.Result
	if already {
		if issue.Claim.Phase == todo.HandedOff {
			issue.Claim.Phase = todo.Working
		}
		t.Issues().Put(*issue)
		result = t.ReportRepeat(api.Started, issue)
	} else {
		if err := t.LockTouches(issue); err != nil {
			return api.Result{}, err
		}
		issue.Status = todo.InProgress
		at, err := t.Head(issue.Claim.Worktree)
		if err != nil {
			return api.Result{}, err
		}
		t.RecordEntry(journal.Entry{Issue: issue.ID, Type: journal.Started, Text: req.Reason, Git: at})
		result = t.SaveAndReport(api.Started, issue)
		result.Git = api.Revision{Branch: at.Branch, Commit: at.Commit}
	}
	if issue.Claim.Worktree != t.Me.Worktree {
		result.Worktree = t.Project.RootOf(issue.Claim.Worktree)
	}
	if unmet := t.UnmetDependencies(issue); len(unmet) > 0 {
		t.Warn("%s depends on unfinished work: %s", issue.ID, text.Join(unmet, " "))
	}
	for _, holdback := range t.HoldbacksOf(issue) {
		t.Warn("%s is %s", issue.ID, holdback)
	}
	return finding.WithRelated(t, result), warnIfBehind(t, issue)
}

// Unstart gives issues up. They are open again, for anyone.
func Unstart(ctx context.Context, p *engine.Project, move api.Move) ([]api.Result, error) {
	return engine.Each(ctx, p, "unstart", move.Issues, func(t *engine.Txn, issue *todo.Issue) (api.Result, error) {
		return UnstartOne(t, issue, move)
	})
}

func UnstartOne(t *engine.Txn, issue *todo.Issue, move api.Move) (api.Result, error) {
	if issue.Status == todo.Open {
		return t.ReportRepeat(api.Unstarted, issue), nil
	}
	if err := issue.Allows(todo.Unstart); err != nil {
		return api.Result{}, err
	}
	if err := t.Overrule(issue, move, "released"); err != nil {
		return api.Result{}, err
	}
	t.ReleaseClaim(issue)
	issue.Status = todo.Open
	t.RecordText(issue, journal.Released, move.Reason)
	return t.SaveAndReport(api.Unstarted, issue), nil
}

// Block marks issues as unable to go on. A holder keeps its claim, and is told.
func Block(ctx context.Context, p *engine.Project, move api.Move) ([]api.Result, error) {
	return engine.Each(ctx, p, "block", move.Issues, func(t *engine.Txn, issue *todo.Issue) (api.Result, error) {
		return blockOne(t, issue, move)
	})
}

func blockOne(t *engine.Txn, issue *todo.Issue, move api.Move) (api.Result, error) {
	if issue.Status == todo.Blocked {
		return t.ReportRepeat(api.Blocked, issue), nil
	}
	if err := issue.Allows(todo.Block); err != nil {
		return api.Result{}, err
	}
	issue.Status = todo.Blocked
	t.RecordText(issue, journal.Blocker, move.Reason)
	t.LeaveNotice(issue.Claim.Session, "%s blocked your issue %s%s", t.DescribeSession(t.Me.ID), issue.ID, engine.ReasonSuffix(move.Reason))
	return t.SaveAndReport(api.Blocked, issue), nil
}

// Unblock returns issues to their holders, or to open if they have none.
func Unblock(ctx context.Context, p *engine.Project, move api.Move) ([]api.Result, error) {
	return engine.Each(ctx, p, "unblock", move.Issues, func(t *engine.Txn, issue *todo.Issue) (api.Result, error) {
		return unblockOne(t, issue, move)
	})
}

func unblockOne(t *engine.Txn, issue *todo.Issue, move api.Move) (api.Result, error) {
	if issue.Status == todo.Open || issue.Status == todo.InProgress {
		return t.ReportRepeat(api.Unblocked, issue), nil
	}
	if err := issue.Allows(todo.Unblock); err != nil {
		return api.Result{}, err
	}
	if issue.Status = todo.Open; issue.Claim.Held() {
		issue.Status = todo.InProgress
	}
	t.RecordText(issue, journal.Unblocked, move.Reason)
	return t.SaveAndReport(api.Unblocked, issue), nil
}
