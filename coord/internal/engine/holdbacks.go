package engine

import (
	"sync"

	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/todo"
)

// HoldbacksOf says what holds back one issue. It looks up that issue's relatives, and reads no list.
func (t *Txn) HoldbacksOf(issue *todo.Issue) []todo.Holdback {
	return todo.NewHoldbacks(lookedUpRelations{t.Issues()}, t.Today()).Of(issue)
}

// Holdbacks is the rule for asking about many issues.
func (t *Txn) Holdbacks() *todo.Holdbacks { return t.HoldbacksAmong(sync.OnceValue(t.Issues().Open)) }

// HoldbacksAmong is holdbacks for a caller that reads the unsettled issues anyway.
func (t *Txn) HoldbacksAmong(open func() store.OpenIssues) *todo.Holdbacks {
	children := sync.OnceValue(func() map[todo.ID][]todo.ID { return open().ByParent() })
	return todo.NewHoldbacks(openRelations{lookedUpRelations{t.Issues()}, open, children}, t.Today())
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
	settled  lookedUpRelations
	open     func() store.OpenIssues
	children func() map[todo.ID][]todo.ID
}

func (r openRelations) Issue(id todo.ID) *todo.Issue {
	if issue, ok := r.open().Get(id); ok {
		return &issue
	}
	return r.settled.Issue(id)
}

func (r openRelations) Unfinished(id todo.ID) bool { return r.open().Has(id) }

func (r openRelations) Children(id todo.ID) []todo.ID { return r.children()[id] }
