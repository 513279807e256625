package issues

import (
	"context"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/todo"
)

// Focus makes an issue the one that the caller's commands mean when they name none.
func Focus(ctx context.Context, p *engine.Project, ref string) (api.Result, error) {
	return engine.Write(ctx, p, "focus", func(t *engine.Txn) (api.Result, error) {
		issue, err := t.FindIssue(ref)
		if err != nil {
			return api.Result{}, err
		}
		t.SetFocus(issue.ID)
		return t.Report(api.Focused, &issue), nil
	})
}

// Unfocus clears the caller's focus, and returns what it was, if anything.
func Unfocus(ctx context.Context, p *engine.Project) (todo.ID, error) {
	return engine.Write(ctx, p, "unfocus", func(t *engine.Txn) (todo.ID, error) {
		was, _ := t.Focuses().Get(t.Me.ID)
		t.Focuses().Put(t.Me.ID, todo.Focus{Session: t.Me.ID})
		return was.Issue, nil
	})
}
