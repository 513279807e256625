package issues

import (
	"context"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/finding"
	"github.com/tandem/tandem/coord/internal/submissions"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// Start claims issues for the caller. Given only one, it also puts that in focus.
func Start(ctx context.Context, p *engine.Project, req api.Start) ([]api.Result, error) {
	return engine.Each(ctx, p, "start", req.Issues, func(t *engine.Txn, issue *todo.Issue) (api.Result, error) {
		result, err := StartOne(t, issue, req)
		if len(req.Issues) <= 1 {
			t.SetFocus(issue.ID)
		}
		return result, err
	})
}

// StartOne claims one issue for the caller. An issue that waits for others may be
// started too, with a warning.
func StartOne(t *engine.Txn, issue *todo.Issue, req api.Start) (api.Result, error) {
	unblocking := issue.Status == todo.Blocked && req.Unblock
	if !unblocking {
		if err := issue.Allows(todo.Start); err != nil {
			return api.Result{}, err
		}
	}
	repeated := issue.Status == todo.InProgress && t.Holds(issue)
	if err := t.TakeIssue(issue, req.Move); err != nil {
		return api.Result{}, err
	}
	if unblocking {
		t.RecordText(issue, journal.Unblocked, "")
	}
	issue.Start()
	result, err := recordStart(t, issue, req.Reason, repeated)
	if err != nil {
		return api.Result{}, err
	}
	if issue.Claim.Worktree != t.Me.Worktree {
		result.Worktree = t.Project.RootOf(issue.Claim.Worktree)
	}
	warnIfNotReady(t, issue)
	if !repeated {
		warnIfOnTopOfReview(t, issue)
		if err := offerPushedWork(t, issue); err != nil {
			return result, err
		}
	}
	result = finding.WithRelated(t, result)
	return result, warnOfMissingDependencies(t, issue)
}

// recordStart locks the files that a started issue touches, notes the start in its
// timeline and stores it. A repeated start only stores the claim.
func recordStart(t *engine.Txn, issue *todo.Issue, reason string, repeated bool) (api.Result, error) {
	if repeated {
		t.Issues().Put(*issue)
		return t.ReportRepeat(api.Started, issue), nil
	}
	if err := t.LockTouches(issue); err != nil {
		return api.Result{}, err
	}
	head, err := t.Head(issue.Claim.Worktree)
	if err != nil {
		return api.Result{}, err
	}
	t.RecordEntry(journal.Entry{Issue: issue.ID, Type: journal.Started, Text: reason, Git: head})
	result := t.SaveAndReport(api.Started, issue)
	result.Git = api.Revision{Branch: head.Branch, Commit: head.Commit}
	return result, nil
}

// offerPushedWork fetches what another clone has done on an issue, and says how to take it in.
func offerPushedWork(t *engine.Txn, issue *todo.Issue) error {
	pushed, found := t.WorkFromElsewhere(issue.ID)
	if !found {
		return nil
	}
	failure, err := t.FetchWork(issue.ID, pushed.Worktree, pushed.Commit)
	if err != nil {
		return err
	}
	from := t.Project.PlaceOf(pushed.Worktree)
	if failure != nil {
		t.Warn("%s has work from %s, which could not be fetched: %s", issue.ID, from, failure)
		return nil
	}
	head, err := t.Head(issue.Claim.Worktree)
	if err != nil || head.Commit == "" {
		return err
	}
	has, err := submissions.IsAncestor(t, pushed.Commit, head.Commit)
	if err == nil && !has {
		t.Warn("%s has work from %s; take it in with: git merge %s", issue.ID, from, pushed.Commit)
	}
	return err
}

func warnIfNotReady(t *engine.Txn, issue *todo.Issue) {
	unmet := t.UnmetDependencies(issue)
	if len(unmet) > 0 {
		t.Warn("%s depends on unfinished work: %s", issue.ID, text.Join(unmet, " "))
	}
	for _, holdback := range t.HoldbacksOf(issue) {
		t.Warn("%s is %s", issue.ID, holdback)
	}
}

// warnIfOnTopOfReview warns of starting on the branch of another issue that has yet to be approved. If that one needs
// rework, its new commits come after this issue's, and it cannot land without them.
func warnIfOnTopOfReview(t *engine.Txn, issue *todo.Issue) {
	worktree := issue.Claim.Worktree
	if worktree.IsMain() {
		return
	}
	for _, other := range t.LoadIssues(t.Issues().HeldBy(t.Me.ID)) {
		unapproved := other.Status == todo.InReview || other.Rework
		if other.ID != issue.ID && unapproved && other.Submission.Worktree == worktree {
			t.Warn("%s shares this branch with %s, so any rework of that will wait for this one's approval; "+
				"to keep them apart: td workspace new --issue %s", issue.ID, other.ID, issue.ID)
			return
		}
	}
}

// Unstart gives issues up. They are open again, for anyone.
func Unstart(ctx context.Context, p *engine.Project, move api.Move) ([]api.Result, error) {
	return engine.Each(ctx, p, "unstart", move.Issues, func(t *engine.Txn, issue *todo.Issue) (api.Result, error) {
		return UnstartOne(t, issue, move)
	})
}

// UnstartOne gives up one issue, which the caller holds or may take from its holder.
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
	issue.Unstart()
	t.RecordText(issue, journal.Released, move.Reason)
	return t.SaveAndReport(api.Unstarted, issue), nil
}
