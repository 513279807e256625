package coord

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/query"
	"github.com/tandem/tandem/todo"
)

// ActivityEntry is an entry, with the issue whose timeline it is in.
type ActivityEntry struct {
	journal.Entry
	About *todo.Issue `json:"-"`
}

// Activity returns the latest entries, newest first, of the issues that a filter
// matches. The filter may be nil, and then the changes to settings are among them. Those are
// about an issue that has a title and no id.
func (m Monitor) Activity(ctx context.Context, filter *query.Query, limit int) ([]ActivityEntry, error) {
	if limit < 1 {
		return nil, fault.New(fault.InvalidInput, "the limit must be 1 or more")
	}
	return read(ctx, m.p, func(t *txn) ([]ActivityEntry, error) {
		keep, err := t.compile(filter)
		if err != nil {
			return nil, err
		}
		latest := []ActivityEntry{}
		tooOld := func(at time.Time) bool { return len(latest) == limit && !at.After(latest[limit-1].At) }
		for _, issue := range pointers(t.lastActive(keep, limit)) {
			// Once an issue's last entry is too old, so is all of every issue after it.
			if tooOld(issue.LastEntryAt) {
				break
			}
			for n := issue.Entries; n > 0; n-- {
				entry, _ := t.Entries().Get(journal.NewEntryID(issue.ID, n))
				if tooOld(entry.At) {
					break
				}
				if happening := (ActivityEntry{entry, issue}); entry.Stands() {
					at, _ := slices.BinarySearchFunc(latest, happening, newerActivity)
					latest = slices.Insert(latest, at, happening)[:min(len(latest)+1, limit)]
				}
			}
		}
		if filter == nil {
			latest = t.withSettingActivity(latest, limit)
		}
		return latest, nil
	})
}

func (t *txn) withSettingActivity(latest []ActivityEntry, limit int) []ActivityEntry {
	about := &todo.Issue{Title: "Settings"}
	for _, change := range t.settingChanges() {
		latest = append(latest, ActivityEntry{change, about})
	}
	slices.SortStableFunc(latest, newerActivity)
	return latest[:min(len(latest), limit)]
}

// lastActive finds the issues with the newest entries from their rows alone.
func (t *txn) lastActive(keep func(*todo.Issue) bool, limit int) []todo.Issue {
	active := shortlist{limit: limit, compare: func(a, b *todo.Issue) int { return b.LastEntryAt.Compare(a.LastEntryAt) }}
	for issue := range t.Issues().Scan(true) {
		if !issue.Deleted() && keep(issue) {
			active.offer(issue)
		}
	}
	return active.listing().Issues
}

// newerActivity goes by the timeline among the entries of one command, which
// share their time.
func newerActivity(a, b ActivityEntry) int {
	if !a.At.Equal(b.At) {
		return b.At.Compare(a.At)
	}
	issueA, placeA := a.ID.Split()
	issueB, placeB := b.ID.Split()
	return cmp.Or(cmp.Compare(issueA, issueB), cmp.Compare(placeB, placeA))
}
