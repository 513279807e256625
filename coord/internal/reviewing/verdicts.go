package reviewing

import (
	"context"
	"slices"
	"strings"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/submissions"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/todo"
)

// Approve closes issues as done, if the review policy lets the caller.
func Approve(ctx context.Context, p *engine.Project, verdict api.Verdict) ([]api.Result, error) {
	return engine.Each(ctx, p, "approve", verdict.Issues, func(t *engine.Txn, issue *todo.Issue) (api.Result, error) {
		return ApproveOne(t, issue, verdict)
	})
}

// ApproveAll approves every issue that the caller may review, except those whose
// branch has moved since they were submitted.
func ApproveAll(ctx context.Context, p *engine.Project, reason string) ([]api.Result, error) {
	return engine.Write(ctx, p, "approve", func(t *engine.Txn) ([]api.Result, error) {
		results := []api.Result{}
		for _, issue := range submissions.Reviewable(t, t.Issues().Unsettled()) {
			result, err := ApproveOne(t, &issue, api.Verdict{Reason: reason})
			if fault.Is(err, fault.StaleSubmission) || fault.Is(err, fault.CannotSelfApprove) {
				t.Warn("passed over: %s", err)
				continue
			} else if err != nil {
				return nil, err
			}
			results = append(results, result)
		}
		return results, nil
	})
}

// ApproveOne is the only way for an issue with an implementer to be closed as done.
func ApproveOne(t *engine.Txn, issue *todo.Issue, verdict api.Verdict) (api.Result, error) {
	if issue.Approved() {
		if err := requireCommit(issue, verdict); err != nil {
			return api.Result{}, err
		}
		return t.ReportRepeat(api.Approved, issue), nil
	}
	if err := issue.Allows(todo.Approve); err != nil {
		return api.Result{}, err
	}
	independence, err := submissions.Judge(t, issue)
	if err != nil {
		return api.Result{}, err
	}
	changed, err := checkSubmission(t, issue)
	if err != nil {
		return api.Result{}, err
	}
	if verdict.Commit == "" {
		warnIfReplaced(t, issue)
	}
	if err := recordVerdict(t, issue, review.Approved, independence, verdict); err != nil {
		return api.Result{}, err
	}
	t.Finish(issue, todo.Done)
	result := judged(t, api.Approved, issue, independence)
	result.ChangedSince = changed
	return result, nil
}

// Reject returns issues to their implementers, in progress. It needs a reason.
func Reject(ctx context.Context, p *engine.Project, verdict api.Verdict) ([]api.Result, error) {
	if err := engine.RequireReason(api.Move{Reason: verdict.Reason}, "a rejection"); err != nil {
		return nil, err
	}
	return engine.Each(ctx, p, "reject", verdict.Issues, func(t *engine.Txn, issue *todo.Issue) (api.Result, error) {
		if issue.Status == todo.InProgress && issue.Rework && issue.Reviewer == t.Me.ID {
			if err := requireCommit(issue, verdict); err != nil {
				return api.Result{}, err
			}
			return repeatRejection(t, issue, verdict.Reason), nil
		}
		if err := issue.Allows(todo.Reject); err != nil {
			return api.Result{}, err
		}
		independence, _ := review.PartyOf(t.Me).Standing(issue.Implementers)
		if err := recordVerdict(t, issue, review.Rejected, independence, verdict); err != nil {
			return api.Result{}, err
		}
		issue.Rework = true
		if issue.Status = todo.Open; issue.Claim.Held() {
			issue.Status, issue.Claim.Phase = todo.InProgress, todo.Working
		}
		t.LeaveNotice(issue.Claim.Session, "%s was rejected and is yours again: %s", issue.ID, verdict.Reason)
		return judged(t, api.Rejected, issue, independence), nil
	})
}

// repeatRejection keeps a reason that the reviewer had not given before.
func repeatRejection(t *engine.Txn, issue *todo.Issue, reason string) api.Result {
	if !slices.ContainsFunc(t.Entries().Of(issue.ID), func(e journal.Entry) bool { return e.Text == reason }) {
		t.RecordText(issue, journal.Comment, reason)
	}
	return t.ReportRepeat(api.Rejected, issue)
}

// requireCommit refuses a verdict that names a commit other than the submitted one.
func requireCommit(issue *todo.Issue, verdict api.Verdict) error {
	commit := issue.Submission.Commit
	if strings.HasPrefix(commit, strings.ToLower(verdict.Commit)) {
		return nil
	}
	return fault.New(fault.StaleSubmission, "%s was last submitted at commit %.12s, not %.12s", issue.ID, commit, verdict.Commit).
		WithHint("read it again with: td diff %s", issue.ID)
}

// recordVerdict records a verdict on what was submitted.
func recordVerdict(t *engine.Txn, issue *todo.Issue, decision review.Decision, independence review.Independence, verdict api.Verdict) error {
	commit := issue.Submission.Commit
	if err := requireCommit(issue, verdict); err != nil {
		return err
	}
	entry := journal.Entry{Issue: issue.ID, Type: journal.Reviewed, Text: verdict.Reason, Verdict: review.Verdict{
		Decision: decision, Independence: independence, Commit: commit, RequestedBy: issue.RequestedBy,
	}}
	if decision == review.Rejected && commit != "" {
		// Where the branch is now tells the rework's commits from the next issue's.
		var err error
		if entry.Git, err = t.TipOf(issue); err != nil {
			return err
		}
	}
	issue.Reviewer, issue.ReviewedAt = t.Me.ID, t.Now
	if !t.Holds(issue) {
		t.DropFocus(t.Me.ID, issue.ID)
	}
	t.RecordEntry(entry)
	return nil
}

func judged(t *engine.Txn, action api.Action, issue *todo.Issue, independence review.Independence) api.Result {
	result := t.SaveAndReport(action, issue)
	result.Independence, result.Git = independence, api.Revision{Branch: issue.Submission.Branch, Commit: issue.Submission.Commit}
	return result
}

// Reviewable returns the issues in review that the caller may approve, most urgent first.
func Reviewable(ctx context.Context, p *engine.Project) ([]todo.Issue, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) ([]todo.Issue, error) {
		return submissions.Reviewable(t, t.Issues().Unsettled()), nil
	})
}
