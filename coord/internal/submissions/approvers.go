package submissions

import (
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/todo"
)

// Judge applies the review policy to the caller.
func Judge(t *engine.Txn, issue *todo.Issue) (review.Independence, error) {
	independence, err := t.Policy().Judge(review.PartyOf(t.Me), issue.Implementers)
	if assignment, startedByRun := t.Assignment(); startedByRun && err == nil {
		independence, err = assignment.MayApprove(issue, t.Policy(), independence)
	}
	if err != nil {
		refusal := fault.From(err)
		refusal.Message = "cannot approve " + string(issue.ID) + ": " + refusal.Message
		return "", refusal
	}
	return independence, nil
}

// Reviewable picks the issues that the caller may approve, most urgent first.
func Reviewable(t *engine.Txn, unsettled []todo.Issue) []todo.Issue {
	return lists.ByUrgency(unsettled, func(issue *todo.Issue) bool { return MayApprove(t, issue) })
}

// MayApprove reports whether an issue is in review, and the caller worked neither on
// it nor on another issue whose commits it includes.
func MayApprove(t *engine.Txn, issue *todo.Issue) bool {
	if issue.Status != todo.InReview {
		return false
	}
	_, err := t.Policy().Judge(review.PartyOf(t.Me), issue.Implementers)
	return err == nil && !showsOwnCommits(t, issue)
}
