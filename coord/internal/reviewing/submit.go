package reviewing

import (
	"cmp"
	"context"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/forecast"
	"github.com/tandem/tandem/coord/internal/submissions"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// filesNamed is how many files of a longer list a message names.
const filesNamed = 5

// Submit puts issues up for review, and then warns of conflicts that they would meet on landing.
func Submit(ctx context.Context, p *engine.Project, req api.Submit) ([]api.Result, error) {
	submitOne := func(t *engine.Txn, issue *todo.Issue) (api.Result, error) { return SubmitOne(t, issue, req) }
	results, err := engine.Each(ctx, p, "review", req.Issues, submitOne)
	forecast.WarnOfConflicts(ctx, p, results)
	return results, err
}

// SubmitOne puts one issue up for review, at the latest commit of the worktree where its code is.
func SubmitOne(t *engine.Txn, issue *todo.Issue, req api.Submit) (api.Result, error) {
	if err := issue.Allows(todo.Submit); err != nil {
		return api.Result{}, err
	}
	if err := requireCodeHere(t, issue); err != nil {
		return api.Result{}, err
	}
	wasHolder := t.Holds(issue)
	if err := takeToSubmit(t, issue, req); err != nil {
		return api.Result{}, err
	}
	locateCode(t, issue, wasHolder)
	if err := requireCommitted(t, issue); err != nil {
		return api.Result{}, err
	}
	worktree := issue.Claim.Worktree
	head, err := t.Head(worktree)
	if err != nil {
		return api.Result{}, err
	}
	issue.Minor = issue.Minor || req.Minor
	if issue.Status == todo.InReview && issue.Submission.Commit == head.Commit {
		t.Issues().Put(*issue)
		// Work that was submitted before there was a team has yet to be pushed.
		return withSubmission(t, t.ReportRepeat(api.ReviewRequested, issue)), share(t, issue.ID, issue.Submission)
	}
	since, err := submissions.RecordSubmission(t, issue, head.Commit)
	if err != nil {
		return api.Result{}, err
	}
	submission := review.Submission{
		Commit: head.Commit, Since: since, Branch: head.Branch, Worktree: worktree, At: t.Now,
	}
	if err := share(t, issue.ID, submission); err != nil {
		return api.Result{}, err
	}
	first := issue.Submission.At.IsZero()
	issue.Submit(submission, t.Me.ID)
	warnIfLittleToReview(t, issue, first)
	if others := sameDiffAs(t, issue); len(others) > 0 {
		t.Warn("%s has the same diff as %s, so no reviewer can accept the code of one without the other",
			issue.ID, text.Join(others, ", "))
	}
	t.RecordEntry(journal.Entry{Issue: issue.ID, Type: journal.Submitted, Text: req.Reason, Git: head})
	return withSubmission(t, t.SaveAndReport(api.ReviewRequested, issue)), nil
}

// requireCodeHere refuses to submit work that is in another clone, since whatever is here would be submitted instead.
func requireCodeHere(t *engine.Txn, issue *todo.Issue) error {
	worktree := cmp.Or(issue.Claim.Worktree, issue.Workspace)
	if !t.Project.IsElsewhere(worktree) {
		return nil
	}
	return fault.New(fault.Conflict, "the work on %s is in %s", issue.ID, t.Project.PlaceOf(worktree)).
		WithHint("submit it there, or carry it on here with: td workspace new --issue %s", issue.ID)
}

// share pushes a submission for the team's other clones, before it is recorded.
func share(t *engine.Txn, id todo.ID, submission review.Submission) error {
	if !t.InTeam() || submission.Empty() {
		return nil
	}
	var others []string
	if submission.Since != "" {
		// A diff that starts from several commits starts from a merge of them, which is in nobody's history.
		inHistory, err := submissions.IsAncestor(t, submission.Since, submission.Commit)
		if err != nil {
			return err
		}
		if !inHistory {
			others = append(others, submission.Since)
		}
	}
	at := journal.Snapshot{Branch: submission.Branch, Commit: submission.Commit}
	failure, err := t.ShareWork(id, submission.Worktree, at, others...)
	if failure != nil {
		why := fault.From(failure)
		return fault.New(why.Code, "%s is not submitted, since it could not be pushed for its reviewer: %w", id, failure).
			WithHint("%s", why.Hint)
	}
	return err
}

// takeToSubmit makes the caller the issue's holder, and so one of its implementers.
// The exception is a person who submits on the holder's behalf, and may then still approve it.
func takeToSubmit(t *engine.Txn, issue *todo.Issue, req api.Submit) error {
	onBehalf := req.OnBehalf && issue.HeldByOther(t.Me.ID)
	if !onBehalf {
		return t.TakeIssue(issue, req.Move)
	}
	if t.Me.Actor.Kind != session.Terminal {
		return fault.New(fault.Forbidden, "only a person may submit %s on its holder's behalf", issue.ID)
	}
	t.LeaveNotice(issue.Claim.Session, "%s submitted your issue %s for review", t.DescribeSession(t.Me.ID), issue.ID)
	return nil
}

// locateCode points an issue's claim at the worktree that has its code. That is its
// workspace, if it has one. Otherwise it is where its holder is submitting from or,
// when someone else submits it, where the last holder left it.
func locateCode(t *engine.Txn, issue *todo.Issue, wasHolder bool) {
	if t.Project.RootOf(issue.Workspace) != "" {
		issue.Claim.Worktree = issue.Workspace
	} else if wasHolder {
		t.MoveClaimHere(issue)
	}
	// An issue that was worked on in a workspace is linked to it from here on.
	worktree := issue.Claim.Worktree
	isWorkspace := !worktree.IsMain() && t.Workspaces().Has(worktree)
	if isWorkspace && t.Project.RootOf(worktree) != "" {
		issue.Workspace = worktree
	}
}

// requireCommitted refuses to submit an issue whose workspace has uncommitted work.
// In any other worktree the files may be someone else's, so it only warns.
func requireCommitted(t *engine.Txn, issue *todo.Issue) error {
	worktree := issue.Claim.Worktree
	at, err := t.Snapshot(worktree)
	if err != nil || len(at.Dirty) == 0 {
		return err
	}
	files := lists.JoinFirst(filesNamed, at.Dirty, ", ")
	if issue.Workspace != worktree {
		t.Warn("the review of %s is of a commit, and leaves out what is uncommitted: %s", issue.ID, files)
		return nil
	}
	return fault.New(fault.UncommittedWork, "%s has uncommitted work in %s: %s",
		issue.ID, t.Project.RootOf(worktree), files).
		WithHint("a review is of a commit, so commit it all, then: td review %s", issue.ID)
}

// warnIfLittleToReview warns of a submission with no commits, and of a first one with no handoff.
func warnIfLittleToReview(t *engine.Txn, issue *todo.Issue, first bool) {
	submitted := issue.Submission
	if submitted.Commit != "" && submitted.Empty() {
		t.Warn("%s has no commits of its own in %s, so its reviewer will see no changes",
			issue.ID, t.Project.RootOf(submitted.Worktree))
	}
	if _, ok := journal.LastHandoff(t.Entries().Of(issue.ID)); first && !ok {
		t.Warn("%s has no handoff for its reviewer; add one with: td handoff %s --done TEXT", issue.ID, issue.ID)
	}
}

// withSubmission adds to a result where the submitted code is.
func withSubmission(t *engine.Txn, result api.Result) api.Result {
	submission := result.Issue.Submission
	result.Git = api.Revision{Branch: submission.Branch, Commit: submission.Commit}
	if submission.Worktree != t.Me.Worktree {
		result.Worktree = t.Project.RootOf(submission.Worktree)
	}
	return result
}
