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
// Most issues of a large backlog only wait their turn. Unless another issue waits for it, such
// an issue ranks by urgency alone. So only the most urgent few are ranked, together with whatever
// could come before them, and the others are just counted. Of an issue that is not under way only
// the outline is read, until it is offered.
type Backlog struct {
	// Issues has every issue that is under way; see [store.Issues.UnderWay].
	Issues []todo.Issue
	// Ready counts the issues that could be started now.
	Ready int

	t      *engine.Txn
	picker todo.Picker
	// first is the start of the order, as far as the issues that were kept are enough to know it.
	first []*todo.Issue
	// anyHeldBack says that an ancestor holds back some issue that is otherwise ready.
	anyHeldBack bool
}

// urgentIssuesKept is enough that a caller seldom passes over all of them.
const urgentIssuesKept = 16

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
	mostUrgent, awaited := b.sortOut(open)
	b.Ready = mostUrgent.Total + len(awaited)
	ranked := slices.Concat(lists.IDsOf(lists.Pointers(b.Issues)), lists.IDsOf(lists.Pointers(mostUrgent.Issues)))
	var last *todo.Issue
	if mostUrgent.Total > urgentIssuesKept {
		last = &mostUrgent.Issues[urgentIssuesKept-1]
	}
	for _, issue := range awaited {
		if last == nil || issue.priority <= last.Priority {
			ranked = append(ranked, issue.id)
		}
	}
	// An issue's rank depends on what waits for it, and whether it is ready on what it waits for.
	waiting := slices.DeleteFunc(open.Connected(ranked), func(issue *todo.Issue) bool { return !store.Waiting(issue) })
	b.first = b.picker.Order(append(waiting, lists.Pointers(b.Issues)...))
	for _, issue := range b.first {
		if !store.Waiting(issue) {
			b.Ready++
		}
	}
	if last != nil {
		// The issues that were only counted all come after the last of the most
		// urgent, but where is not known. So the order is certain only up to that one.
		end := slices.IndexFunc(b.first, func(issue *todo.Issue) bool { return issue.ID == last.ID })
		b.first = b.first[:end+1]
	}
}

// awaitedIssue could be started now, and another issue waits for it.
type awaitedIssue struct {
	id       todo.ID
	priority todo.Priority
}

// sortOut goes through the issues that wait their turn and could be started. It returns those that another waits for.
// Of the rest it lists the most urgent, with the total number.
func (b *Backlog) sortOut(open store.OpenIssues) (api.Listing, []awaitedIssue) {
	mostUrgent := finding.Shortlist{Compare: todo.ByUrgency, Limit: urgentIssuesKept}
	var awaited []awaitedIssue
	// Siblings that nothing waits for are held back alike, so for those the rule is asked once.
	heldBackBelow := map[todo.ID]bool{}
	isHeldBack := func(issue *todo.Issue, isAwaited bool) bool {
		if isAwaited || issue.Parent == "" {
			return b.picker.HeldBack(issue)
		}
		heldBack, known := heldBackBelow[issue.Parent]
		if !known {
			heldBack = b.picker.HeldBack(issue)
			heldBackBelow[issue.Parent] = heldBack
		}
		return heldBack
	}
	for issue, linkage := range open.All() {
		if !store.Waiting(issue) || linkage.Waits || !issue.Pickable(b.picker.Today) {
			continue
		}
		switch {
		case isHeldBack(issue, linkage.Awaited):
			b.anyHeldBack = true
		case linkage.Awaited:
			awaited = append(awaited, awaitedIssue{issue.ID, issue.Priority})
		default:
			mostUrgent.Offer(issue)
		}
	}
	return mostUrgent.Listing(), awaited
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
