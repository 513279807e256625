package issues

import (
	"context"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/finding"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// Create makes an issue, and reports it with the past work that is related to it.
func Create(ctx context.Context, p *engine.Project, fields api.Fields) (api.Result, error) {
	return engine.Write(ctx, p, "create", func(t *engine.Txn) (api.Result, error) {
		issue, err := CreateOne(t, fields)
		if err != nil {
			return api.Result{}, err
		}
		return finding.WithRelated(t, t.Report(api.Created, &issue)), nil
	})
}

// CreateOne stores an open issue: a P2 task, unless the fields say otherwise.
func CreateOne(t *engine.Txn, fields api.Fields) (todo.Issue, error) {
	issue := todo.Issue{
		ID: todo.NewID(t.Issues().Has), Status: todo.Open, Type: todo.Task, Priority: todo.P2,
		Creator: t.Me.ID, CreatedBranch: t.Caller.Branch, CreatedAt: t.Now,
	}
	if err := saveFields(t, &issue, fields); err != nil {
		return issue, err
	}
	warnOfSameTitle(t, &issue)
	t.RecordText(&issue, journal.Opened, "")
	return issue, nil
}

// warnOfSameTitle points out a likely duplicate. An agent that misreads the answer
// to "td create" tends to run it again.
func warnOfSameTitle(t *engine.Txn, issue *todo.Issue) {
	for _, other := range t.Issues().Titled(issue.Title) {
		if other != issue.ID {
			t.Warn("%s already has this title; if this is a duplicate: td delete %s", other, issue.ID)
			return
		}
	}
}
