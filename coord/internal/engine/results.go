package engine

import (
	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/todo"
)

// SaveAndReport stores a changed issue, and reports the change.
func (t *Txn) SaveAndReport(action api.Action, issue *todo.Issue) api.Result {
	t.Save(issue)
	return t.Report(action, issue)
}

// ReportRepeat reports an action that was already done. That is a success, because agents retry their commands.
func (t *Txn) ReportRepeat(action api.Action, issue *todo.Issue) api.Result {
	result := t.Report(action, issue)
	result.Repeated = true
	return result
}

// Report makes the result of an action on an issue.
func (t *Txn) Report(action api.Action, issue *todo.Issue) api.Result {
	return api.Result{Action: action, ID: issue.ID, Status: issue.Status, Session: t.Me.ID, Issue: *issue}
}

// Save stores an issue, as updated now.
func (t *Txn) Save(issue *todo.Issue) {
	issue.UpdatedAt = t.Now
	t.Issues().Put(*issue)
}
