package planning

import (
	"context"
	"slices"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/finding"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// Ready lists the issues that the caller could start now, in the order in which Next considers them.
func Ready(ctx context.Context, p *engine.Project, limit int) (api.Listing, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) (api.Listing, error) {
		return finding.Listing(Ranked(t, t.Issues().Unsettled()), limit), nil
	})
}

// Ranked picks from the unsettled issues those that the caller could start now, best first.
func Ranked(t *engine.Txn, unsettled []todo.Issue) []*todo.Issue {
	return pickerFor(t, t.Holdbacks()).Order(lists.Pointers(unsettled))
}

// pickerFor gathers what [todo.Picker.Order] needs to know about the caller.
func pickerFor(t *engine.Txn, holdbacks *todo.Holdbacks) todo.Picker {
	return todo.Picker{
		Session:  t.Me.ID,
		Worktree: t.Me.Worktree,
		Today:    t.Today(),
		Taken:    func(issue *todo.Issue) bool { return beingWorkedOn(t, issue) || t.ReservedElsewhere(issue) },
		HeldBack: func(issue *todo.Issue) bool { return len(holdbacks.Of(issue)) > 0 },
	}
}

// beingWorkedOn reports whether an issue is in progress with a live holder. A holder
// that has sent the issue ahead to the caller's workspace does not count.
func beingWorkedOn(t *engine.Txn, issue *todo.Issue) bool {
	if issue.Status != todo.InProgress || !t.Alive(issue.Claim.Session) {
		return false
	}
	sentToMe := issue.Claim.Phase == todo.Moved && t.PassesToMe(issue)
	return !sentToMe
}

// Available reports whether nobody else is in the way of a ranked issue, by having it
// in focus or by locking files that it touches. Those lookups are too slow to make
// for every issue, so it is asked only of those about to be offered.
func Available(t *engine.Txn, issue *todo.Issue) bool {
	if t.Holds(issue) {
		return true
	}
	reservedHere := issue.Workspace == t.Me.Worktree
	if !reservedHere && inOthersFocus(t, issue.ID) {
		return false
	}
	return !t.TouchesLocked(issue)
}

// inOthersFocus reports whether another live session has an issue in focus.
func inOthersFocus(t *engine.Txn, id todo.ID) bool {
	return slices.ContainsFunc(t.Focuses().On(id), func(other session.ID) bool {
		return other != t.Me.ID && t.Alive(other)
	})
}
