package reviewing

import (
	"context"
	"slices"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/submissions"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// ClaimReview puts in the caller's focus the most urgent issue that it may review
// and that no other live reviewer has in focus, so that parallel reviewers get
// different ones. With none, it fails with the code nothing_ready.
func ClaimReview(ctx context.Context, p *engine.Project) (api.Result, error) {
	return engine.Write(ctx, p, "reviewable", func(t *engine.Txn) (api.Result, error) {
		free := slices.DeleteFunc(submissions.Reviewable(t, t.Issues().Unsettled()), func(issue todo.Issue) bool { return underReview(t, &issue) })
		if len(free) == 0 {
			return api.Result{}, fault.New(fault.NothingReady, "nothing waits for your review that another reviewer does not have").
				WithHint("wait for some with: td wait --reviewable")
		}
		focus, _ := t.Focuses().Get(t.Me.ID)
		mine := slices.IndexFunc(free, func(issue todo.Issue) bool { return issue.ID == focus.Issue })
		issue := &free[max(mine, 0)]
		t.SetFocus(issue.ID)
		result := t.Report(api.Focused, issue)
		result.Repeated = mine >= 0
		return submitted(t, result), nil
	})
}

// underReview reports whether someone else who could approve an issue has it in focus.
func underReview(t *engine.Txn, issue *todo.Issue) bool {
	return slices.ContainsFunc(t.Focuses().On(issue.ID), func(id session.ID) bool {
		other, _ := t.Sessions().Get(id)
		_, refused := t.Policy().Judge(review.PartyOf(other), issue.Implementers)
		return id != t.Me.ID && id != issue.Claim.Session && refused == nil && t.Alive(id)
	})
}
