package hooks

import (
	"slices"

	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/todo"
)

// currentWork returns the issue that the caller's edits belong to. That is its focus, unless the caller is only
// looking at that issue, and otherwise the issue that it holds in this worktree and was last active on.
func currentWork(t *engine.Txn) (todo.Issue, bool) {
	if focus, ok := t.Focus(); ok && mayWorkOn(t, &focus) {
		return focus, true
	}
	held := slices.DeleteFunc(t.InProgressHere(), func(i todo.Issue) bool { return !t.Holds(&i) })
	if len(held) == 0 {
		return todo.Issue{}, false
	}
	return slices.MaxFunc(held, func(a, b todo.Issue) int { return a.ActiveAt().Compare(b.ActiveAt()) }), true
}

// mayWorkOn reports whether the caller's edits can belong to an issue. They cannot if it is another session's, or if
// it is in review.
func mayWorkOn(t *engine.Txn, issue *todo.Issue) bool {
	if issue.Status == todo.InReview {
		return false
	}
	return issue.Status == todo.Open || t.Holds(issue) || t.PassesToMe(issue)
}

// focusOrCurrentWork returns the issue to show to the caller, which may be one that it is only looking at.
func focusOrCurrentWork(t *engine.Txn) (todo.Issue, bool) {
	if focus, ok := t.Focus(); ok {
		return focus, true
	}
	return currentWork(t)
}
