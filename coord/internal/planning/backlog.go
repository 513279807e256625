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
// Most issues of a large backlog are simple: they wait their turn, depend on nothing that is
// unsettled, and nothing depends on them. Those rank by urgency alone, so only the most urgent
// few are kept, and the others are just counted. Of any issue that is not under way only the
// outline is read, until it is offered.
type Backlog struct {
	// Issues has every issue that is under way; see [store.Issues.UnderWay].
	Issues []todo.Issue
	// Ready counts the issues that could be started now.
	Ready int

	t      *engine.Txn
	picker todo.Picker
	// first is the start of the order, as far as the issues that were kept are enough to know it.
	first []*todo.Issue
	// anyHeldBack says that an ancestor holds back some simple issue.
	anyHeldBack bool
}

// simpleIssuesKept is enough that a caller seldom passes over all of them.
const simpleIssuesKept = 16

// ReadBacklog reads the backlog as the caller sees it, leaving out stacked issues.
func ReadBacklog(t *engine.Txn) Backlog {
	b := Backlog{t: t, Issues: t.Issues().UnderWay()}
	b.order(nil)
	return b
}

// readBacklogWithStacked also offers the issues that are stacked on work in the caller's workspace.
func readBacklogWithStacked(t *engine.Txn) (Backlog, error) {
	b := Backlog{t: t, Issues: t.Issues().UnderWay()}
	stacked, err := stackedHere(t, b.Issues)
	if err != nil {
		return Backlog{}, err
	}
	b.order(stacked)
	return b, nil
}

// order fills in first and Ready.
func (b *Backlog) order(stacked []todo.ID) {
	open := b.t.Issues().Open()
	b.picker = pickerFor(b.t, b.t.HoldbacksAmong(func() store.OpenIssues { return open }))
	b.picker.Stacked = stacked
	linked, simple := b.sortOut(open)
	b.first = b.picker.Order(slices.Concat(lists.Pointers(b.Issues), linked, lists.Pointers(simple.Issues)))
	onlyCounted := simple.Total - len(simple.Issues)
	b.Ready = len(b.first) + onlyCounted
	if onlyCounted > 0 {
		// The issues that were only counted all come after the last of the most
		// urgent, but where is not known. So the order is certain only up to that one.
		last := simple.Issues[simpleIssuesKept-1].ID
		end := slices.IndexFunc(b.first, func(issue *todo.Issue) bool { return issue.ID == last })
		b.first = b.first[:end+1]
	}
}

// sortOut goes through the outlines of the issues that wait their turn. It returns those that a dependency links to
// another, and lists the most urgent simple ones that could be started, with the total number of those.
func (b *Backlog) sortOut(open store.OpenIssues) (linked []*todo.Issue, simple api.Listing) {
	mostUrgent := finding.Shortlist{Compare: todo.ByUrgency, Limit: simpleIssuesKept}
	// What holds back one simple issue holds back its simple siblings, so the rule is asked once for each parent.
	heldBackBelow := map[todo.ID]bool{}
	for issue, isLinked := range open.Linked() {
		if !store.Waiting(issue) {
			continue
		}
		if isLinked {
			linked = append(linked, new(*issue))
			continue
		}
		if !issue.Pickable(b.picker.Today) {
			continue
		}
		heldBack, known := heldBackBelow[issue.Parent]
		if !known {
			heldBack = b.picker.HeldBack(issue)
			heldBackBelow[issue.Parent] = heldBack
		}
		if heldBack {
			b.anyHeldBack = true
		} else {
			mostUrgent.Offer(issue)
		}
	}
	return linked, mostUrgent.Listing()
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
			if !yield(n, new(b.t.Issues().Whole(ordered[n]))) {
				return
			}
		}
	}
}
