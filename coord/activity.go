package coord

import (
	"cmp"
	"context"
	"slices"

	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/query"
	"github.com/tandem/tandem/todo"
)

// Happening is an entry, with the issue whose timeline it is in.
type Happening struct {
	journal.Entry
	About *todo.Issue `json:"-"`
}

// Activity returns the latest entries, newest first, of the issues that a filter
// matches. The filter may be nil.
func (m Monitor) Activity(ctx context.Context, filter *query.Query, limit int) ([]Happening, error) {
	return read(ctx, m.p, func(t *txn) ([]Happening, error) {
		keep, err := t.compile(filter)
		if err != nil {
			return nil, err
		}
		latest := newest[Happening]{limit: limit, order: newerHappening, items: []Happening{}}
		for _, issue := range t.lastActive(keep, limit) {
			// Once an issue's last entry is too old, so is all of every issue after it.
			if !latest.admits(Happening{Entry: journal.Entry{At: issue.LastEntryAt}}) {
				break
			}
			for n := issue.Entries; n > 0; n-- {
				entry, _ := t.Entries().Get(journal.NewEntryID(issue.ID, n))
				happening := Happening{entry, issue}
				if !latest.admits(happening) {
					break
				}
				if entry.Stands() {
					latest.add(happening)
				}
			}
		}
		return latest.items, nil
	})
}

// lastActive finds the issues with the newest entries from their rows alone.
func (t *txn) lastActive(keep func(*todo.Issue) bool, limit int) []*todo.Issue {
	active := newest[*todo.Issue]{limit: limit, order: func(a, b *todo.Issue) int { return b.LastEntryAt.Compare(a.LastEntryAt) }}
	offer := func(issue *todo.Issue) {
		if active.admits(issue) && !issue.Deleted() && keep(issue) {
			active.add(new(*issue))
		}
	}
	for _, issue := range pointers(t.Issues().Unsettled()) {
		offer(issue)
	}
	for issue := range t.Issues().Settled() {
		offer(issue)
	}
	return active.items
}

// newerHappening goes by the timeline among the entries of one command, which
// share their time.
func newerHappening(a, b Happening) int {
	if !a.At.Equal(b.At) {
		return b.At.Compare(a.At)
	}
	issueA, placeA := a.ID.Split()
	issueB, placeB := b.ID.Split()
	return cmp.Or(cmp.Compare(issueA, issueB), cmp.Compare(placeB, placeA))
}

// newest keeps the first few of all that it is offered, in order.
type newest[T any] struct {
	items []T
	limit int
	order func(a, b T) int
}

func (n *newest[T]) admits(item T) bool {
	return len(n.items) < n.limit || n.limit > 0 && n.order(item, n.items[n.limit-1]) < 0
}

func (n *newest[T]) add(item T) {
	at, _ := slices.BinarySearchFunc(n.items, item, n.order)
	n.items = slices.Insert(n.items, at, item)
	n.items = n.items[:min(len(n.items), n.limit)]
}
