package reviewing

import (
	"context"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/forecast"
	"github.com/tandem/tandem/coord/internal/submissions"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// Submit puts issues up for review, and records the commit to be reviewed.
func Submit(ctx context.Context, p *engine.Project, req api.Submit) ([]api.Result, error) {
	results, err := engine.Each(ctx, p, "review", req.Issues, func(t *engine.Txn, issue *todo.Issue) (api.Result, error) {
		return SubmitOne(t, issue, req)
	})
	forecast.WarnOfConflicts(ctx, p, results)
	return results, err
}

func SubmitOne(t *engine.Txn, issue *todo.Issue, req api.Submit) (api.Result, error) {
	if err := issue.Allows(todo.Submit); err != nil {
		return api.Result{}, err
	}
	held := t.Holds(issue)
	if err := takeToSubmit(t, issue, req); err != nil {
		return api.Result{}, err
	}
	// The code is in the issue's workspace; or else with its holder, who may have
	// moved; or else where the last holder left it.
	if t.Project.RootOf(issue.Workspace) != "" {
		issue.Claim.Worktree = issue.Workspace
	} else if held {
		t.MoveClaimHere(issue)
	}
	if err := requireCommitted(t, issue); err != nil {
		return api.Result{}, err
	}
	at, err := t.Head(issue.Claim.Worktree)
	if err != nil {
		return api.Result{}, err
	}
	issue.Minor = issue.Minor || req.Minor
	if issue.Status == todo.InReview && issue.Submission.Commit == at.Commit {
		t.Issues().Put(*issue)
		return submitted(t, t.ReportRepeat(api.ReviewRequested, issue)), nil
	}
	since, err := submissions.RecordSubmission(t, issue, at.Commit)
	if err != nil {
		return api.Result{}, err
	}
	if at.Commit != "" && since == at.Commit {
		t.Warn("%s has no commits of its own in %s, so its reviewer will see no changes",
			issue.ID, t.Project.RootOf(issue.Claim.Worktree))
	}
	if _, ok := journal.LastHandoff(t.Entries().Of(issue.ID)); !ok {
		t.Warn("%s has no handoff for its reviewer; add one with: td handoff %s --done TEXT", issue.ID, issue.ID)
	}
	issue.Status, issue.Rework, issue.RequestedBy, issue.Claim.Phase = todo.InReview, false, t.Me.ID, todo.Working
	issue.Submission = review.Submission{
		Commit: at.Commit, Since: since, Branch: at.Branch, Worktree: issue.Claim.Worktree, At: t.Now,
	}
	t.RecordEntry(journal.Entry{Issue: issue.ID, Type: journal.Submitted, Text: req.Reason, Git: at})
	return submitted(t, t.SaveAndReport(api.ReviewRequested, issue)), nil
}

func takeToSubmit(t *engine.Txn, issue *todo.Issue, req api.Submit) error {
	switch {
	case !req.OnBehalf || !issue.Claim.Held() || t.Holds(issue):
		return t.TakeIssue(issue, req.Move)
	case t.Me.Actor.Kind != session.Terminal:
		return fault.New(fault.Forbidden, "only a person may submit %s on its holder's behalf", issue.ID)
	default:
		t.LeaveNotice(issue.Claim.Session, "%s submitted your issue %s for review", t.DescribeSession(t.Me.ID), issue.ID)
		return nil
	}
}

func submitted(t *engine.Txn, result api.Result) api.Result {
	submission := result.Issue.Submission
	result.Git = api.Revision{Branch: submission.Branch, Commit: submission.Commit}
	if submission.Worktree != t.Me.Worktree {
		result.Worktree = t.Project.RootOf(submission.Worktree)
	}
	return result
}
