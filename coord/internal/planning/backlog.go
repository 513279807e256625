package planning

import (
	"iter"
	"slices"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/finding"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/todo"
)

// Backlog is as much of the unsettled issues as it takes to choose the next few.
//
// Most issues of a large backlog are simple: open, with no dependencies and no workspace.
// Unless another issue waits for it, a simple issue ranks by urgency alone. So only the
// most urgent few are kept, and the others are just counted. With 5,000 open issues, to
// keep and sort them all would double the time that "td next" takes.
type Backlog struct {
	// Issues has every unsettled issue that is not simple, and some that are.
	Issues []todo.Issue
	// Ready counts the issues that could be started now.
	Ready int

	t      *engine.Txn
	picker todo.Picker
	// first is the start of the order, as far as Issues is enough to know it.
	first []*todo.Issue
	// anyHeldBack says that an ancestor holds back some simple issue.
	anyHeldBack bool
}

// simpleIssuesKept is enough that a caller seldom passes over all of them.
const simpleIssuesKept = 16

// ReadBacklog reads the backlog as the caller sees it, leaving out stacked issues.
func ReadBacklog(t *engine.Txn) Backlog {
	b, mostUrgent := readBacklog(t)
	b.order(mostUrgent)
	return b
}

// readBacklogWithStacked also offers the issues that are stacked on work in the caller's workspace.
func readBacklogWithStacked(t *engine.Txn) (Backlog, error) {
	b, mostUrgent := readBacklog(t)
	stacked, err := stackedHere(t, b.Issues)
	if err != nil {
		return Backlog{}, err
	}
	b.picker.Stacked = stacked
	b.order(mostUrgent)
	return b, nil
}

// readBacklog fills in Issues. It also lists the most urgent simple issues that could
// be started, with the total number of those.
func readBacklog(t *engine.Txn) (Backlog, api.Listing) {
	open := t.Issues().Open()
	b := Backlog{t: t, picker: pickerFor(t, t.HoldbacksAmong(func() store.OpenIssues { return open }))}
	mostUrgent := finding.Shortlist{Compare: todo.ByUrgency, Limit: simpleIssuesKept}
	b.Issues = open.SelectWithDependencies(func(issue *todo.Issue) bool {
		if !b.isSimple(issue) {
			return true
		}
		if b.picker.HeldBack(issue) {
			b.anyHeldBack = true
			return false
		}
		return mostUrgent.Offer(issue)
	})
	return b, mostUrgent.Listing()
}

func (b *Backlog) isSimple(issue *todo.Issue) bool {
	unattached := len(issue.DependsOn) == 0 && issue.Workspace == ""
	return issue.Status == todo.Open && unattached && issue.Pickable(b.picker.Today)
}

// order fills in first and Ready.
func (b *Backlog) order(mostUrgent api.Listing) {
	b.first = b.picker.Order(lists.Pointers(b.Issues))
	onlyCounted := mostUrgent.Total
	for _, issue := range b.first {
		if b.isSimple(issue) {
			onlyCounted--
		}
	}
	b.Ready = len(b.first) + onlyCounted
	if onlyCounted > 0 {
		// The issues that were only counted all come after the last of the most
		// urgent, but where is not known. So the order is certain only up to that one.
		last := mostUrgent.Issues[simpleIssuesKept-1].ID
		end := slices.IndexFunc(b.first, func(issue *todo.Issue) bool { return issue.ID == last })
		b.first = b.first[:end+1]
	}
}

// InOrder yields every issue that could be started now, best first, with its position.
// If the caller goes past those that were kept, it reads all the unsettled issues.
func (b Backlog) InOrder() iter.Seq2[int, *todo.Issue] {
	return func(yield func(int, *todo.Issue) bool) {
		ordered := b.first
		for n := range b.Ready {
			if n == len(ordered) {
				ordered = b.picker.Order(lists.Pointers(b.t.Issues().Unsettled()))
			}
			if n >= len(ordered) {
				return // the index is damaged; the store has noticed, and will run the transaction again
			}
			if !yield(n, ordered[n]) {
				return
			}
		}
	}
}
