package reviewing

import (
	"context"
	"slices"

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

// ApproveAll approves every issue that the caller may review. It passes over, with a
// warning, a stale submission and one that turns out to hold the caller's own commits.
func ApproveAll(ctx context.Context, p *engine.Project, reason string) ([]api.Result, error) {
	return engine.Write(ctx, p, "approve", func(t *engine.Txn) ([]api.Result, error) {
		results := []api.Result{}
		for _, issue := range submissions.Reviewable(t, t.Issues().Unsettled()) {
			result, err := ApproveOne(t, &issue, api.Verdict{Reason: reason})
			if fault.Is(err, fault.StaleSubmission) || fault.Is(err, fault.CannotSelfApprove) {
				t.Warn("passed over: %s", err)
				continue
			}
			if err != nil {
				return nil, err
			}
			results = append(results, result)
		}
		return results, nil
	})
}

// ApproveOne approves one issue. It is the only way for an issue with an implementer to be closed as done.
func ApproveOne(t *engine.Txn, issue *todo.Issue, verdict api.Verdict) (api.Result, error) {
	if issue.Approved() {
		if err := requireSubmittedCommit(issue, verdict); err != nil {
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
	if err := queueForLanding(t, issue); err != nil {
		return api.Result{}, err
	}
	if err := warnOfApproved(t, issue); err != nil {
		return api.Result{}, err
	}
	if verdict.Commit == "" {
		warnIfReplaced(t, issue)
	}
	if err := recordVerdict(t, issue, review.Approved, independence, verdict); err != nil {
		return api.Result{}, err
	}
	t.Finish(issue, todo.Done)
	result := saveAndReportVerdict(t, api.Approved, issue, independence)
	result.ChangedSince = changed
	return result, nil
}

// queueForLanding marks an approved issue as waiting to land, if its base lacks the submitted commit.
func queueForLanding(t *engine.Txn, issue *todo.Issue) error {
	submitted := issue.Submission
	if !hasCommit(t, issue) || !submissions.Lands(t, issue, submitted.Worktree) {
		return nil
	}
	waits, err := submissions.HasYetToLand(t, issue)
	if err != nil {
		return err
	}
	if waits {
		issue.Landing = todo.AwaitsLanding
	}
	return submissions.KeepUntilLanded(t, issue)
}

// Reject sends issues back to their holders for rework. It needs a reason.
func Reject(ctx context.Context, p *engine.Project, verdict api.Verdict) ([]api.Result, error) {
	if err := engine.RequireReason(api.Move{Reason: verdict.Reason}, "a rejection"); err != nil {
		return nil, err
	}
	return engine.Each(ctx, p, "reject", verdict.Issues, func(t *engine.Txn, issue *todo.Issue) (api.Result, error) {
		return rejectOne(t, issue, verdict)
	})
}

func rejectOne(t *engine.Txn, issue *todo.Issue, verdict api.Verdict) (api.Result, error) {
	alreadyRejected := issue.Status == todo.InProgress && issue.Rework && issue.Reviewer == t.Me.ID
	if alreadyRejected {
		return repeatRejection(t, issue, verdict)
	}
	if err := issue.Allows(todo.Reject); err != nil {
		return api.Result{}, err
	}
	// Anyone may reject, even an implementer, whose independence is then empty.
	independence, _ := review.PartyOf(t.Me).Standing(issue.Implementers)
	if err := recordVerdict(t, issue, review.Rejected, independence, verdict); err != nil {
		return api.Result{}, err
	}
	issue.SendBack(issue.Claim.Session)
	timeline := t.Entries().Of(issue.ID)
	t.PassOn(issue.Claim.Session, timeline[len(timeline)-1].ID) // the verdict, which is told with its points
	return saveAndReportVerdict(t, api.Rejected, issue, independence), nil
}

// repeatRejection answers a reviewer who rejects an issue a second time. A new reason is kept as a comment.
func repeatRejection(t *engine.Txn, issue *todo.Issue, verdict api.Verdict) (api.Result, error) {
	if err := requireSubmittedCommit(issue, verdict); err != nil {
		return api.Result{}, err
	}
	hasReason := func(entry journal.Entry) bool { return entry.Text == verdict.Reason }
	if !slices.ContainsFunc(t.Entries().Of(issue.ID), hasReason) {
		t.RecordText(issue, journal.Comment, verdict.Reason)
	}
	return t.ReportRepeat(api.Rejected, issue), nil
}

// recordVerdict puts the caller's verdict on the submitted commit in the issue's timeline.
func recordVerdict(
	t *engine.Txn, issue *todo.Issue, decision review.Decision, independence review.Independence, verdict api.Verdict,
) error {
	if err := requireSubmittedCommit(issue, verdict); err != nil {
		return err
	}
	if assignment, startedByRun := t.Assignment(); startedByRun {
		if err := assignment.MayJudge(issue); err != nil {
			return err
		}
	}
	commit := issue.Submission.Commit
	entry := journal.Entry{Issue: issue.ID, Type: journal.Reviewed, Text: verdict.Reason, Verdict: review.Verdict{
		Decision: decision, Independence: independence, Commit: commit, RequestedBy: issue.RequestedBy,
	}}
	if decision == review.Rejected && commit != "" {
		// The implementer may have committed for its next issue while this one was in
		// review. Noting the branch's tip tells those commits from the rework to come.
		tip, err := t.TipOf(issue)
		if err != nil {
			return err
		}
		entry.Git = tip
	}
	issue.MarkReviewed(t.Me.ID, t.Now)
	if !t.Holds(issue) {
		t.DropFocus(t.Me.ID, issue.ID)
	}
	t.RecordEntry(entry)
	return nil
}

func saveAndReportVerdict(
	t *engine.Txn, action api.Action, issue *todo.Issue, independence review.Independence,
) api.Result {
	result := t.SaveAndReport(action, issue)
	result.Independence = independence
	result.Git = api.Revision{Branch: issue.Submission.Branch, Commit: issue.Submission.Commit}
	return result
}
