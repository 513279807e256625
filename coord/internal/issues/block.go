package issues

import (
	"context"
	"slices"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// Block marks issues as unable to go on, and tells their holders.
func Block(ctx context.Context, p *engine.Project, move api.Move) ([]api.Result, error) {
	return engine.Each(ctx, p, "block", move.Issues, func(t *engine.Txn, issue *todo.Issue) (api.Result, error) {
		return blockOne(t, issue, move)
	})
}

func blockOne(t *engine.Txn, issue *todo.Issue, move api.Move) (api.Result, error) {
	if issue.Status == todo.Blocked {
		return t.ReportRepeat(api.Blocked, issue), nil
	}
	if err := t.RefuseLateWrite(issue); err != nil {
		return api.Result{}, err
	}
	if err := issue.Allows(todo.Block); err != nil {
		return api.Result{}, err
	}
	issue.Block()
	t.RecordText(issue, journal.Blocker, move.Reason)
	t.LeaveNotice(issue.Claim.Session, "%s blocked your issue %s%s",
		t.DescribeSession(t.Me.ID), issue.ID, engine.ReasonSuffix(move.Reason))
	return t.SaveAndReport(api.Blocked, issue), nil
}

// Unblock returns issues to their holders, or makes them open if they have none.
func Unblock(ctx context.Context, p *engine.Project, move api.Move) ([]api.Result, error) {
	return engine.Each(ctx, p, "unblock", move.Issues, func(t *engine.Txn, issue *todo.Issue) (api.Result, error) {
		return unblockOne(t, issue, move)
	})
}

func unblockOne(t *engine.Txn, issue *todo.Issue, move api.Move) (api.Result, error) {
	if issue.Status == todo.Open || issue.Status == todo.InProgress {
		return withdrawBlockers(t, issue, move), nil
	}
	if err := issue.Allows(todo.Unblock); err != nil {
		return api.Result{}, err
	}
	issue.Unblock()
	t.RecordText(issue, journal.Unblocked, move.Reason)
	t.LeaveNotice(issue.Claim.Session, "%s unblocked your issue %s%s",
		t.DescribeSession(t.Me.ID), issue.ID, engine.ReasonSuffix(move.Reason))
	return t.SaveAndReport(api.Unblocked, issue), nil
}

// withdrawBlockers unblocks an issue whose status never changed, since its blockers were only logged.
func withdrawBlockers(t *engine.Txn, issue *todo.Issue, move api.Move) api.Result {
	isOpenBlocker := func(q api.Question) bool { return q.Open && q.Type == journal.Blocker }
	if !slices.ContainsFunc(t.QuestionsOf(issue), isOpenBlocker) {
		return t.ReportRepeat(api.Unblocked, issue)
	}
	t.RecordText(issue, journal.Unblocked, move.Reason)
	return t.Report(api.Unblocked, issue)
}
