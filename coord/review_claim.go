package coord

import (
	"context"
	"slices"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// ClaimReview puts in the caller's focus the most urgent issue that it may review
// and that no other live reviewer has in focus, so that parallel reviewers get
// different ones. With none, it fails with the code nothing_ready.
func (r Reviews) ClaimReview(ctx context.Context) (Result, error) {
	return write(ctx, r.p, "reviewable", func(t *txn) (Result, error) {
		free := slices.DeleteFunc(t.reviewable(t.Issues().Unsettled()), func(issue todo.Issue) bool { return t.underReview(&issue) })
		if len(free) == 0 {
			return Result{}, fault.New(fault.NothingReady, "nothing waits for your review that another reviewer does not have").
				WithHint("wait for some with: td wait --reviewable")
		}
		focus, _ := t.Focuses().Get(t.me.ID)
		mine := slices.IndexFunc(free, func(issue todo.Issue) bool { return issue.ID == focus.Issue })
		issue := &free[max(mine, 0)]
		t.setFocus(issue.ID)
		result := t.result(Focused, issue)
		result.Repeated = mine >= 0
		return t.submitted(result), nil
	})
}

// underReview reports whether someone else who could approve an issue has it in focus.
func (t *txn) underReview(issue *todo.Issue) bool {
	return slices.ContainsFunc(t.Focuses().On(issue.ID), func(id session.ID) bool {
		other, _ := t.Sessions().Get(id)
		_, refused := t.policy().Judge(review.PartyOf(other), issue.Implementers)
		return id != t.me.ID && id != issue.Claim.Session && refused == nil && t.alive(id)
	})
}
