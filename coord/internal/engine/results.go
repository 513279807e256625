package engine

import (
	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/todo"
)

// Done stores a changed issue, and reports the change.
func (t *Txn) Done(action api.Action, issue *todo.Issue) api.Result {
	t.Save(issue)
	return t.Result(action, issue)
}

// Repeated reports an action that was already done. Agents retry.
func (t *Txn) Repeated(action api.Action, issue *todo.Issue) api.Result {
	result := t.Result(action, issue)
	result.Repeated = true
	return result
}

func (t *Txn) Result(action api.Action, issue *todo.Issue) api.Result {
	return api.Result{Action: action, ID: issue.ID, Status: issue.Status, Session: t.Me.ID, Issue: *issue}
}

func (t *Txn) Save(issue *todo.Issue) {
	issue.UpdatedAt = t.Now
	t.Issues().Put(*issue)
}
