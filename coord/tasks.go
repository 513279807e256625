package coord

import (
	"cmp"
	"context"

	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/todo"
)

// Begin creates an issue and puts it in the caller's focus. It claims nothing.
func (j Journal) Begin(ctx context.Context, fields Fields) (Result, error) {
	return write(ctx, j.p, "create", func(t *txn) (Result, error) {
		issue, err := t.create(fields)
		if err != nil {
			return Result{}, err
		}
		t.setFocus(issue.ID)
		return t.withRelated(t.result(Created, &issue)), nil
	})
}

// Conclude takes issues as far towards closed as the caller may. What an
// implementer calls done is submitted for review, and keeps its outcome for when
// it is approved. Anything else is [Issues.Close].
func (j Journal) Conclude(ctx context.Context, req Close) ([]Result, error) {
	return each(ctx, j.p, "close", req.Issues, func(t *txn, issue *todo.Issue) (Result, error) {
		tag, err := todo.ParseOutcomeTag(string(cmp.Or(req.Tag, todo.Done)))
		if err = cmp.Or(err, text.Check("the outcome", req.Outcome)); err != nil {
			return Result{}, err
		}
		_, outsider := review.PartyOf(t.me).Standing(issue.Implementers)
		if outsider || tag != todo.Done || issue.Status == todo.Closed {
			return t.close(issue, req)
		}
		t.Command = "review"
		issue.Outcome = cmp.Or(req.Outcome, issue.Outcome)
		return t.submit(issue, Submit{Move: req.Move})
	})
}
