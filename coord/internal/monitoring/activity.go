package monitoring

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/finding"
	"github.com/tandem/tandem/coord/internal/settings"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/query"
	"github.com/tandem/tandem/todo"
)

// Activity returns the latest entries, newest first, of the issues that a filter
// matches. The filter may be nil, and then the changes to settings are among them. Those are
// about an issue that has a title and no id.
func Activity(ctx context.Context, p *engine.Project, filter *query.Query, limit int) ([]api.ActivityEntry, error) {
	if limit < 1 {
		return nil, fault.New(fault.InvalidInput, "the limit must be 1 or more")
	}
	return engine.Read(ctx, p, func(t *engine.Txn) ([]api.ActivityEntry, error) {
		keep, err := finding.Compile(t, filter)
		if err != nil {
			return nil, err
		}
		latest := []api.ActivityEntry{}
		tooOld := func(at time.Time) bool { return len(latest) == limit && !at.After(latest[limit-1].At) }
		for _, issue := range lists.Pointers(lastActive(t, keep, limit)) {
			// Once an issue's last entry is too old, so is all of every issue after it.
			if tooOld(issue.LastEntryAt) {
				break
			}
			for n := issue.Entries; n > 0; n-- {
				entry, _ := t.Entries().Get(journal.NewEntryID(issue.ID, n))
				if tooOld(entry.At) {
					break
				}
				if happening := (api.ActivityEntry{Entry: entry, About: issue}); entry.Stands() {
					at, _ := slices.BinarySearchFunc(latest, happening, newerActivity)
					latest = slices.Insert(latest, at, happening)[:min(len(latest)+1, limit)]
				}
			}
		}
		if filter == nil {
			latest = withSettingActivity(t, latest, limit)
		}
		return latest, nil
	})
}

func withSettingActivity(t *engine.Txn, latest []api.ActivityEntry, limit int) []api.ActivityEntry {
	about := &todo.Issue{Title: "Settings"}
	for _, change := range settings.SettingChanges(t) {
		latest = append(latest, api.ActivityEntry{Entry: change, About: about})
	}
	slices.SortStableFunc(latest, newerActivity)
	return latest[:min(len(latest), limit)]
}

// lastActive finds the issues with the newest entries from their rows alone.
func lastActive(t *engine.Txn, keep func(*todo.Issue) bool, limit int) []todo.Issue {
	active := finding.Shortlist{Limit: limit, Compare: func(a, b *todo.Issue) int { return b.LastEntryAt.Compare(a.LastEntryAt) }}
	for issue := range t.Issues().Scan(true) {
		if !issue.Deleted() && keep(issue) {
			active.Offer(issue)
		}
	}
	return active.Listing().Issues
}

// newerActivity goes by the timeline among the entries of one command, which
// share their time.
func newerActivity(a, b api.ActivityEntry) int {
	if !a.At.Equal(b.At) {
		return b.At.Compare(a.At)
	}
	issueA, placeA := a.ID.Split()
	issueB, placeB := b.ID.Split()
	return cmp.Or(cmp.Compare(issueA, issueB), cmp.Compare(placeB, placeA))
}
