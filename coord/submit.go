package coord

import (
	"context"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// Submit is a request to put issues up for review.
type Submit struct {
	Move
	// Minor marks the issues as small. They are reviewed all the same.
	Minor bool
	// OnBehalf submits the holder's work for it, so that the caller, who must be
	// a person, does not become an implementer.
	OnBehalf bool
}

// Submit puts issues up for review, and records the commit to be reviewed.
func (r Reviews) Submit(ctx context.Context, req Submit) ([]Result, error) {
	results, err := each(ctx, r.p, "review", req.Issues, func(t *txn, issue *todo.Issue) (Result, error) {
		return t.submit(issue, req)
	})
	r.p.Workspaces().warnOfConflicts(ctx, results)
	return results, err
}

func (t *txn) submit(issue *todo.Issue, req Submit) (Result, error) {
	if err := issue.Allows(todo.Submit); err != nil {
		return Result{}, err
	}
	held := t.holds(issue)
	if err := t.takeToSubmit(issue, req); err != nil {
		return Result{}, err
	}
	// The code is in the issue's workspace; or else with its holder, who may have
	// moved; or else where the last holder left it.
	if t.p.root(issue.Workspace) != "" {
		issue.Claim.Worktree = issue.Workspace
	} else if held {
		t.follow(issue)
	}
	if err := t.requireCommitted(issue); err != nil {
		return Result{}, err
	}
	at, err := t.head(issue.Claim.Worktree)
	if err != nil {
		return Result{}, err
	}
	issue.Minor = issue.Minor || req.Minor
	if issue.Status == todo.InReview && issue.Submission.Commit == at.Commit {
		t.Issues().Put(*issue)
		return t.submitted(t.repeated(ReviewRequested, issue)), nil
	}
	since, err := t.recordSubmission(issue, at.Commit)
	if err != nil {
		return Result{}, err
	}
	if at.Commit != "" && since == at.Commit {
		t.warn("%s has no commits of its own in %s, so its reviewer will see no changes",
			issue.ID, t.p.root(issue.Claim.Worktree))
	}
	if _, ok := journal.LastHandoff(t.Entries().Of(issue.ID)); !ok {
		t.warn("%s has no handoff for its reviewer; add one with: td handoff %s --done TEXT", issue.ID, issue.ID)
	}
	issue.Status, issue.Rework, issue.RequestedBy, issue.Claim.Phase = todo.InReview, false, t.me.ID, todo.Working
	issue.Submission = review.Submission{
		Commit: at.Commit, Since: since, Branch: at.Branch, Worktree: issue.Claim.Worktree, At: t.now,
	}
	t.record(journal.Entry{Issue: issue.ID, Type: journal.Submitted, Text: req.Reason, Git: at})
	return t.submitted(t.done(ReviewRequested, issue)), nil
}

func (t *txn) takeToSubmit(issue *todo.Issue, req Submit) error {
	switch {
	case !req.OnBehalf || !issue.Claim.Held() || t.holds(issue):
		return t.take(issue, req.Move)
	case t.me.Actor.Kind != session.Terminal:
		return fault.New(fault.Forbidden, "only a person may submit %s on its holder's behalf", issue.ID)
	default:
		t.tell(issue.Claim.Session, "%s submitted your issue %s for review", t.describe(t.me.ID), issue.ID)
		return nil
	}
}

func (t *txn) submitted(result Result) Result {
	submission := result.Issue.Submission
	result.Git = Revision{submission.Branch, submission.Commit}
	if submission.Worktree != t.me.Worktree {
		result.Worktree = t.p.root(submission.Worktree)
	}
	return result
}
