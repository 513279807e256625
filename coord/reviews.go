package coord

import (
	"context"
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/todo"
)

// Reviews submits work and judges it. Whoever wrote the code cannot approve it.
type Reviews struct{ p *Project }

// Reviews returns the handle.
func (p *Project) Reviews() Reviews { return Reviews{p} }

// Verdict is a request to approve or reject issues.
type Verdict struct {
	// Issues are judged all together or not at all.
	Issues []string
	Reason string
	// Commit, if given, is the commit that the reviewer read, or the start of it.
	// The verdict is refused if another has been submitted since.
	Commit string
}

// Approve closes issues as done, if the review policy lets the caller.
func (r Reviews) Approve(ctx context.Context, verdict Verdict) ([]Result, error) {
	return each(ctx, r.p, "approve", verdict.Issues, func(t *txn, issue *todo.Issue) (Result, error) {
		return t.approve(issue, verdict)
	})
}

// ApproveAll approves every issue that the caller may review, except those whose
// branch has moved since they were submitted.
func (r Reviews) ApproveAll(ctx context.Context, reason string) ([]Result, error) {
	return write(ctx, r.p, "approve", func(t *txn) ([]Result, error) {
		results := []Result{}
		for _, issue := range t.reviewable(t.Issues().Unsettled()) {
			result, err := t.approve(&issue, Verdict{Reason: reason})
			if fault.Is(err, fault.StaleSubmission) || fault.Is(err, fault.CannotSelfApprove) {
				t.warn("passed over: %s", err)
				continue
			} else if err != nil {
				return nil, err
			}
			results = append(results, result)
		}
		return results, nil
	})
}

// approve is the only way for an issue with an implementer to be closed as done.
func (t *txn) approve(issue *todo.Issue, verdict Verdict) (Result, error) {
	if issue.Approved() {
		if err := requireCommit(issue, verdict); err != nil {
			return Result{}, err
		}
		return t.repeated(Approved, issue), nil
	}
	if err := issue.Allows(todo.Approve); err != nil {
		return Result{}, err
	}
	independence, err := t.judge(issue)
	if err != nil {
		return Result{}, err
	}
	changed, err := t.checkSubmission(issue)
	if err != nil {
		return Result{}, err
	}
	if verdict.Commit == "" {
		t.warnIfReplaced(issue)
	}
	if err := t.pronounce(issue, review.Approved, independence, verdict); err != nil {
		return Result{}, err
	}
	t.finish(issue, todo.Done)
	result := t.judged(Approved, issue, independence)
	result.ChangedSince = changed
	return result, nil
}

// judge applies the review policy to the caller.
func (t *txn) judge(issue *todo.Issue) (review.Independence, error) {
	independence, err := t.policy().Judge(review.PartyOf(t.me), issue.Implementers)
	if err != nil {
		refusal := fault.From(err)
		refusal.Message = "cannot approve " + string(issue.ID) + ": " + refusal.Message
		return "", refusal
	}
	return independence, nil
}

// Reject returns issues to their implementers, in progress. It needs a reason.
func (r Reviews) Reject(ctx context.Context, verdict Verdict) ([]Result, error) {
	if err := (Move{Reason: verdict.Reason}).needsReason("a rejection"); err != nil {
		return nil, err
	}
	return each(ctx, r.p, "reject", verdict.Issues, func(t *txn, issue *todo.Issue) (Result, error) {
		if issue.Status == todo.InProgress && issue.Rework && issue.Reviewer == t.me.ID {
			if err := requireCommit(issue, verdict); err != nil {
				return Result{}, err
			}
			return t.repeatRejection(issue, verdict.Reason), nil
		}
		if err := issue.Allows(todo.Reject); err != nil {
			return Result{}, err
		}
		independence, _ := review.PartyOf(t.me).Standing(issue.Implementers)
		if err := t.pronounce(issue, review.Rejected, independence, verdict); err != nil {
			return Result{}, err
		}
		issue.Rework = true
		if issue.Status = todo.Open; issue.Claim.Held() {
			issue.Status, issue.Claim.Phase = todo.InProgress, todo.Working
		}
		t.tell(issue.Claim.Session, "%s was rejected and is yours again: %s", issue.ID, verdict.Reason)
		return t.judged(Rejected, issue, independence), nil
	})
}

// repeatRejection keeps a reason that the reviewer had not given before.
func (t *txn) repeatRejection(issue *todo.Issue, reason string) Result {
	if !slices.ContainsFunc(t.Entries().Of(issue.ID), func(e journal.Entry) bool { return e.Text == reason }) {
		t.note(issue, journal.Comment, reason)
	}
	return t.repeated(Rejected, issue)
}

// requireCommit refuses a verdict that names a commit other than the submitted one.
func requireCommit(issue *todo.Issue, verdict Verdict) error {
	commit := issue.Submission.Commit
	if strings.HasPrefix(commit, strings.ToLower(verdict.Commit)) {
		return nil
	}
	return fault.New(fault.StaleSubmission, "%s was last submitted at commit %.12s, not %.12s", issue.ID, commit, verdict.Commit).
		WithHint("read it again with: td diff %s", issue.ID)
}

// pronounce records a verdict on what was submitted.
func (t *txn) pronounce(issue *todo.Issue, decision review.Decision, independence review.Independence, verdict Verdict) error {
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
		if entry.Git, err = t.tipOf(issue); err != nil {
			return err
		}
	}
	issue.Reviewer, issue.ReviewedAt = t.me.ID, t.now
	if !t.holds(issue) {
		t.dropFocus(t.me.ID, issue.ID)
	}
	t.record(entry)
	return nil
}

func (t *txn) judged(action Action, issue *todo.Issue, independence review.Independence) Result {
	result := t.done(action, issue)
	result.Independence, result.Git = independence, Revision{issue.Submission.Branch, issue.Submission.Commit}
	return result
}

// Reviewable returns the issues in review that the caller may approve, most urgent first.
func (r Reviews) Reviewable(ctx context.Context) ([]todo.Issue, error) {
	return read(ctx, r.p, func(t *txn) ([]todo.Issue, error) { return t.reviewable(t.Issues().Unsettled()), nil })
}

func (t *txn) reviewable(unsettled []todo.Issue) []todo.Issue {
	return selectIssues(unsettled, t.mayApprove)
}

func (t *txn) mayApprove(issue *todo.Issue) bool {
	if issue.Status != todo.InReview {
		return false
	}
	_, err := t.policy().Judge(review.PartyOf(t.me), issue.Implementers)
	return err == nil && !t.showsOwnCommits(issue)
}
