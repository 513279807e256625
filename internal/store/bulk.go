package store

import (
	"cmp"
	"iter"

	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/internal/store/log"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// Addition is what is new of one issue.
type Addition struct {
	// Issue is nil if it is stored already.
	Issue *todo.Issue
	// Entries continue its timeline, and have their ids.
	Entries []journal.Entry
	Links   []todo.Link
}

// Add stores additions like any other change, so that the transaction sees them.
func (tx *Tx) Add(additions iter.Seq2[Addition, error]) error {
	for added, err := range additions {
		if err != nil {
			return err
		}
		if added.Issue != nil {
			tx.Issues().Put(*added.Issue)
		}
		for _, entry := range added.Entries {
			tx.Entries().Put(entry)
		}
		for _, link := range added.Links {
			tx.Links().Put(link)
		}
	}
	return nil
}

// PrepareBulk fails if this attempt at a write could not add in bulk, as in a team before it has the clone's lock.
// The write is then attempted again, so a caller asks before it does anything slow.
func (tx *Tx) PrepareBulk() error {
	isRehearsal := tx.shared != nil && tx.shared.writer == nil
	if isRehearsal {
		return errNeedsReplica
	}
	return tx.needReplica()
}

// AddInBulk adds more than would fit in memory. The additions are read as the transaction commits, after its other
// changes and on another goroutine, and go straight to the log. So the transaction does not see them, and they must
// not consult it. An error among them fails the commit, and nothing is stored.
func (tx *Tx) AddInBulk(additions iter.Seq2[Addition, error]) error {
	if err := tx.PrepareBulk(); err != nil {
		return err
	}
	const changesAhead = 1000
	tx.bulk = lists.Ahead(changesAhead, func(yield func(Change, error) bool) {
		for added, err := range additions {
			changes, errEncode := added.changes()
			if err := cmp.Or(err, errEncode); err != nil {
				yield(Change{}, err)
				return
			}
			for _, change := range changes {
				if !yield(change, nil) {
					return
				}
			}
		}
	})
	return nil
}

func (a Addition) changes() (changes []Change, err error) {
	create := func(table, key string, value any) {
		set, errValue := log.Marshal(value)
		err = cmp.Or(err, errValue)
		changes = append(changes, Change{Table: table, Key: key, Set: set})
	}
	if a.Issue != nil {
		create(IssueTable, string(a.Issue.ID), &loggedIssue{Issue: *a.Issue, Implementers: a.Issue.Implementers})
	}
	for n := range a.Entries {
		create(EntryTable, string(a.Entries[n].ID), &a.Entries[n])
	}
	for _, link := range a.Links {
		create(LinkTable, linkKey(link.Issue, link.Path), link)
	}
	return changes, err
}
