package landings

import (
	"context"
	"fmt"
	"strings"

	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/todo"
)

// sendBack returns an issue that could not land to its implementer and its
// worktree, as a rejection does, and returns the cause with the next step.
func (turn *landingTurn) sendBack(ctx context.Context, job landingJob, cause *fault.Error) error {
	id, branch := job.issue.ID, job.base.Name()
	next := fmt.Sprintf("merge %s into its branch, mend it, then: td review %s", branch, id)
	if cause.Code == fault.MergeConflict {
		next += fmt.Sprintf("; or if %s has this work already: td land %s --done", branch, id)
	}
	return turn.sendBackTo(ctx, job, cause, next)
}

// sendBackTo is sendBack with the implementer's next step.
func (turn *landingTurn) sendBackTo(ctx context.Context, job landingJob, cause *fault.Error, next string) error {
	id, branch := job.issue.ID, job.base.Name()
	cause.Message += job.takeInFirst()
	_, err := engine.Write(ctx, turn.p, "land", func(t *engine.Txn) (struct{}, error) {
		issue, _ := t.Issues().Get(id)
		if !issue.Approved() || issue.Submission.Commit != job.issue.Submission.Commit {
			return struct{}{}, nil
		}
		if err := takeBackApproval(t, &issue, cause.Message); err != nil {
			return struct{}{}, err
		}
		// A check's output is in the issue's pack and briefing, which may be printed beside this notice.
		summary, output, _ := strings.Cut(cause.Message, "\n")
		if output != "" {
			summary = strings.TrimSuffix(summary, ":") + ": see td context " + string(id)
		}
		t.LeaveNotice(issue.Claim.Session, "%s could not land and is yours again (%s): %s", id, next, summary)
		return struct{}{}, nil
	})
	if err != nil {
		return err
	}
	return cause.WithHint("%s is untouched, and the issue is back with its implementer: %s", branch, next)
}

// takeInFirst is a further line for whoever mends the work, if that could not be pushed without others' commits.
func (job landingJob) takeInFirst() string {
	if job.othersBranch == "" {
		return ""
	}
	return "\nSomeone has added commits to the pull request. Take them in first: git merge " + job.othersBranch
}

// takeBackApproval records a failed landing as a rejection, so that the mended work is reviewed again.
func takeBackApproval(t *engine.Txn, issue *todo.Issue, why string) error {
	submitted := issue.Submission
	tip, err := t.TipOf(issue)
	if err != nil {
		return err
	}
	holder, known := t.LivingSuccessor(issue.Implementer)
	if !known {
		// The implementer came with an import and has no session here, so the issue is open to anyone.
		holder = ""
	}
	issue.SendBack(holder)
	t.RecordEntry(journal.Entry{
		Issue: issue.ID, Type: journal.Reviewed, Text: "could not land: " + why, Git: tip,
		Verdict: review.Verdict{Decision: review.Rejected, Commit: submitted.Commit, RequestedBy: issue.RequestedBy},
	})
	t.Save(issue)
	return nil
}

// returnedByLanding reports whether an issue was approved, was sent back because it
// could not land, and has not been submitted since. Only a landing rejects an approved commit.
func returnedByLanding(t *engine.Txn, issue *todo.Issue) bool {
	if issue.Status == todo.Closed || issue.Status == todo.InReview || !issue.Rework {
		return false
	}
	var verdicts []review.Verdict
	for _, entry := range t.Entries().Of(issue.ID) {
		switch {
		case entry.Dismissed:
		case entry.Type == journal.Submitted, entry.Type == journal.Reopened:
			verdicts = nil
		case entry.Type == journal.Reviewed && entry.Verdict.Commit == issue.Submission.Commit:
			verdicts = append(verdicts, entry.Verdict)
		}
	}
	return len(verdicts) == 2 && verdicts[0].Decision == review.Approved && verdicts[1].Decision == review.Rejected
}
