package reviewing

import (
	"context"
	"slices"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/submissions"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/todo"
)

// Reviewable returns the issues in review that the caller may approve, most urgent first.
func Reviewable(ctx context.Context, p *engine.Project) ([]todo.Issue, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) ([]todo.Issue, error) {
		return submissions.Reviewable(t, t.Issues().Unsettled()), nil
	})
}

// ClaimReview puts in the caller's focus the most urgent reviewable issue that no other
// reviewer has in focus. A caller that has such an issue in focus already keeps it.
func ClaimReview(ctx context.Context, p *engine.Project) (api.Result, error) {
	return engine.Write(ctx, p, "reviewable", func(t *engine.Txn) (api.Result, error) {
		reviewable := submissions.Reviewable(t, t.Issues().Unsettled())
		free := slices.DeleteFunc(reviewable, func(issue todo.Issue) bool { return hasOtherReviewer(t, &issue) })
		if len(free) == 0 {
			none := fault.New(fault.NothingReady, "nothing waits for your review that another reviewer does not have")
			return api.Result{}, none.WithHint("wait for some with: td wait --reviewable")
		}
		focus, _ := t.Focuses().Get(t.Me.ID)
		inFocus := slices.IndexFunc(free, func(issue todo.Issue) bool { return issue.ID == focus.Issue })
		if inFocus >= 0 {
			return withSubmission(t, t.ReportRepeat(api.Focused, &free[inFocus])), nil
		}
		t.SetFocus(free[0].ID)
		return withSubmission(t, t.Report(api.Focused, &free[0])), nil
	})
}

// hasOtherReviewer reports whether another live session that could approve an issue has it in focus.
func hasOtherReviewer(t *engine.Txn, issue *todo.Issue) bool {
	for _, id := range t.Focuses().On(issue.ID) {
		if id == t.Me.ID || id == issue.Claim.Session {
			continue
		}
		other, _ := t.Sessions().Get(id)
		_, refusal := t.Policy().Judge(review.PartyOf(other), issue.Implementers)
		if refusal == nil && t.Alive(id) {
			return true
		}
	}
	return false
}
