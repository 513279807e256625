package coord

import (
	"iter"
	"slices"

	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/todo"
)

// backlog is as much of the unsettled issues as it takes to choose the next few.
// Most of a large one is plain: open, waiting for nothing and awaited by nothing.
// Those rank by urgency alone, so all but the most urgent can be left unread.
type backlog struct {
	t *txn
	// issues has every unsettled issue that is not plain.
	issues []todo.Issue
	// best is the start of what ranked makes of all of them, and ready its whole length.
	best  []*todo.Issue
	ready int
	// heldBack counts the plain issues that an ancestor holds back.
	heldBack int
}

const plainIssuesRead = 16

func (t *txn) backlog() backlog {
	today := t.today()
	open := t.Issues().Open()
	holdbacks := t.holdbacksAmong(func() store.OpenIssues { return open })
	plain := func(i *todo.Issue) bool {
		return i.Status == todo.Open && len(i.DependsOn) == 0 && i.Workspace == "" && handedOut(i, today)
	}

	b := backlog{t: t}
	leaders := shortlist{compare: todo.ByUrgency, limit: plainIssuesRead}
	b.issues = open.Sift(func(i *todo.Issue) bool {
		if !plain(i) {
			return true
		}
		if len(holdbacks.Of(i)) > 0 {
			b.heldBack++
			return false
		}
		return leaders.offer(i)
	})
	b.best = t.rankedBy(holdbacks, b.issues)
	unread := leaders.total
	for _, issue := range b.best {
		if plain(issue) {
			unread--
		}
	}
	// Every unread issue comes after the last of the leaders.
	b.ready = len(b.best) + unread
	if unread > 0 {
		last := leaders.listing().Issues[plainIssuesRead-1].ID
		b.best = b.best[:1+slices.IndexFunc(b.best, func(i *todo.Issue) bool { return i.ID == last })]
	}
	return b
}

// inOrder yields every issue that could be started now, best first.
func (b backlog) inOrder() iter.Seq2[int, *todo.Issue] {
	return func(yield func(int, *todo.Issue) bool) {
		for n, ranked := 0, b.best; n < b.ready; n++ {
			if n == len(ranked) {
				ranked = b.t.ranked(b.t.Issues().Unsettled())
			}
			// A damaged index reads as short, and the transaction is then run again.
			if n >= len(ranked) || !yield(n, ranked[n]) {
				return
			}
		}
	}
}
