package engine

import (
	"sync"

	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/todo"
)

// This file gives [todo.Holdbacks] its facts, in the way that is cheapest for the number of issues asked about.

// HoldbacksOf says what holds back one issue. It looks up only that issue's relatives.
func (t *Txn) HoldbacksOf(issue *todo.Issue) []todo.Holdback {
	return todo.NewHoldbacks(lookedUpRelations{t.Issues()}, t.Today()).Of(issue)
}

// Holdbacks returns the rule, for asking about many issues. It reads the unsettled issues when it first needs them.
func (t *Txn) Holdbacks() *todo.Holdbacks { return t.HoldbacksAmong(sync.OnceValue(t.Issues().Open)) }

// HoldbacksAmong is like Holdbacks, for a caller that has read the unsettled issues already.
func (t *Txn) HoldbacksAmong(open func() store.OpenIssues) *todo.Holdbacks {
	return todo.NewHoldbacks(openRelations{lookedUpRelations{t.Issues()}, open}, t.Today())
}

// lookedUpRelations answers each question from the part of the index that has the issue.
type lookedUpRelations struct{ issues store.Issues }

func (r lookedUpRelations) Issue(id todo.ID) *todo.Issue {
	if issue, ok := r.issues.Get(id); ok {
		return &issue
	}
	return nil
}

func (r lookedUpRelations) Unfinished(id todo.ID) bool {
	issue := r.Issue(id)
	return issue != nil && !issue.Settled()
}

func (r lookedUpRelations) Children(id todo.ID) []todo.ID { return r.issues.Children(id) }

// openRelations answers from the unsettled issues, so that its cost does not grow with the project's history.
// Only a settled ancestor has to be looked up.
type openRelations struct {
	settled lookedUpRelations
	open    func() store.OpenIssues
}

func (r openRelations) Issue(id todo.ID) *todo.Issue {
	if issue, ok := r.open().Get(id); ok {
		return &issue
	}
	return r.settled.Issue(id)
}

func (r openRelations) Unfinished(id todo.ID) bool { return r.open().Has(id) }

// Children leaves out all that [todo.Relations] allows. That is most children of an epic, and
// to look each one up would triple the time of "td next".
func (r openRelations) Children(id todo.ID) []todo.ID { return r.open().Reaching(id) }
