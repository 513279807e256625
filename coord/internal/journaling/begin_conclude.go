package journaling

import (
	"cmp"
	"context"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/finding"
	"github.com/tandem/tandem/coord/internal/issues"
	"github.com/tandem/tandem/coord/internal/reviewing"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/todo"
)

// Begin creates an issue and puts it in the caller's focus. It claims nothing.
func Begin(ctx context.Context, p *engine.Project, fields api.Fields) (api.Result, error) {
	return engine.Write(ctx, p, "create", func(t *engine.Txn) (api.Result, error) {
		issue, err := issues.CreateOne(t, fields)
		if err != nil {
			return api.Result{}, err
		}
		t.SetFocus(issue.ID)
		return finding.WithRelated(t, t.Report(api.Created, &issue)), nil
	})
}

// Conclude finishes issues as far as the caller may. An implementer cannot close its own work as done, so that work
// is submitted for review, and keeps its outcome for when it is approved. Anything else is closed.
func Conclude(ctx context.Context, p *engine.Project, req api.Close) ([]api.Result, error) {
	return engine.Each(ctx, p, "close", req.Issues, func(t *engine.Txn, issue *todo.Issue) (api.Result, error) {
		tag, err := todo.ParseOutcomeTag(string(cmp.Or(req.Tag, todo.Done)))
		if err != nil {
			return api.Result{}, err
		}
		if err := text.Check("the outcome", req.Outcome); err != nil {
			return api.Result{}, err
		}
		_, outsider := review.PartyOf(t.Me).Standing(issue.Implementers)
		needsReview := !outsider && tag == todo.Done && issue.Status != todo.Closed
		if !needsReview {
			return issues.CloseOne(t, issue, req)
		}
		t.Command = "review" // the log names the command that really happened
		issue.Outcome = cmp.Or(req.Outcome, issue.Outcome)
		return reviewing.SubmitOne(t, issue, api.Submit{Move: req.Move})
	})
}
