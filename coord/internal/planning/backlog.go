package planning

import (
	"iter"
	"slices"

	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/finding"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/todo"
)

// backlog is as much of the unsettled issues as it takes to choose the next few.
// Most of a large one is plain: open, waiting for nothing and awaited by nothing.
// Those rank by urgency alone, so all but the most urgent can be left unread.
type backlog struct {
	t *engine.Txn
	// Issues has every unsettled issue that is not plain.
	Issues []todo.Issue
	// best is the start of what ranked makes of all of them, and ready its whole length.
	best  []*todo.Issue
	Ready int
	// heldBack counts the plain issues that an ancestor holds back.
	heldBack int
}

const plainIssuesRead = 16

func ReadBacklog(t *engine.Txn) backlog {
	today := t.Today()
	open := t.Issues().Open()
	holdbacks := t.HoldbacksAmong(func() store.OpenIssues { return open })
	plain := func(i *todo.Issue) bool {
		return i.Status == todo.Open && len(i.DependsOn) == 0 && i.Workspace == "" && handedOut(i, today)
	}

	b := backlog{t: t}
	leaders := finding.Shortlist{Compare: todo.ByUrgency, Limit: plainIssuesRead}
	b.Issues = open.SelectWithDependencies(func(i *todo.Issue) bool {
		if !plain(i) {
			return true
		}
		if len(holdbacks.Of(i)) > 0 {
			b.heldBack++
			return false
		}
		return leaders.Offer(i)
	})
	b.best = rankedBy(t, holdbacks, b.Issues)
	unread := leaders.Total
	for _, issue := range b.best {
		if plain(issue) {
			unread--
		}
	}
	// Every unread issue comes after the last of the leaders.
	b.Ready = len(b.best) + unread
	if unread > 0 {
		last := leaders.Listing().Issues[plainIssuesRead-1].ID
		b.best = b.best[:1+slices.IndexFunc(b.best, func(i *todo.Issue) bool { return i.ID == last })]
	}
	return b
}

// InOrder yields every issue that could be started now, best first.
func (b backlog) InOrder() iter.Seq2[int, *todo.Issue] {
	return func(yield func(int, *todo.Issue) bool) {
		for n, ranked := 0, b.best; n < b.Ready; n++ {
			if n == len(ranked) {
				ranked = Ranked(b.t, b.t.Issues().Unsettled())
			}
			// A damaged index reads as short, and the transaction is then run again.
			if n >= len(ranked) || !yield(n, ranked[n]) {
				return
			}
		}
	}
}
