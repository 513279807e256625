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

// Activity returns the latest entries, newest first, of the issues that match a filter. With a nil filter, the changes
// to settings are among them.
func Activity(ctx context.Context, p *engine.Project, filter *query.Query, limit int) ([]api.ActivityEntry, error) {
	if limit < 1 {
		return nil, fault.New(fault.InvalidInput, "the limit must be 1 or more")
	}
	return engine.Read(ctx, p, func(t *engine.Txn) ([]api.ActivityEntry, error) {
		keep, err := finding.Compile(t, filter)
		if err != nil {
			return nil, err
		}
		latest := latestEntries(t, lastActive(t, keep, limit), limit)
		if filter == nil {
			latest = withSettingActivity(t, latest, limit)
		}
		return latest, nil
	})
}

// lastActive returns the issues whose last entries are the newest, newest first. It reads no timeline.
func lastActive(t *engine.Txn, keep func(*todo.Issue) bool, limit int) []todo.Issue {
	newestFirst := func(a, b *todo.Issue) int { return b.LastEntryAt.Compare(a.LastEntryAt) }
	active := finding.Shortlist{Compare: newestFirst, Limit: limit}
	for issue := range t.Issues().Scan(true) {
		if !issue.Deleted() && keep(issue) {
			active.Offer(issue)
		}
	}
	return active.Listing().Issues
}

// latestEntries merges the ends of the issues' timelines, and reads each only as far back as can make the limit.
// The issues must be in the order that lastActive gives.
func latestEntries(t *engine.Txn, active []todo.Issue, limit int) []api.ActivityEntry {
	latest := []api.ActivityEntry{}
	tooOld := func(at time.Time) bool { return len(latest) == limit && !at.After(latest[limit-1].At) }
	for _, issue := range lists.Pointers(active) {
		if tooOld(issue.LastEntryAt) {
			break // and the issues after this one are older still
		}
		for n := issue.Entries; n > 0; n-- {
			entry, _ := t.Entries().Get(journal.NewEntryID(issue.ID, n))
			if tooOld(entry.At) {
				break
			}
			if !entry.Stands() {
				continue
			}
			activity := api.ActivityEntry{Entry: entry, About: issue}
			place, _ := slices.BinarySearchFunc(latest, activity, newerActivity)
			latest = slices.Insert(latest, place, activity)
			latest = latest[:min(len(latest), limit)]
		}
	}
	return latest
}

// withSettingActivity merges in the changes to settings. They belong to no issue, so they are shown as being about
// one that has the title "Settings" and no id.
func withSettingActivity(t *engine.Txn, latest []api.ActivityEntry, limit int) []api.ActivityEntry {
	about := &todo.Issue{Title: "Settings"}
	for _, change := range settings.SettingChanges(t) {
		latest = append(latest, api.ActivityEntry{Entry: change, About: about})
	}
	slices.SortStableFunc(latest, newerActivity)
	return latest[:min(len(latest), limit)]
}

// newerActivity orders entries newest first. The entries of one command share a time, so their places in the
// timeline break the tie.
func newerActivity(a, b api.ActivityEntry) int {
	if !a.At.Equal(b.At) {
		return b.At.Compare(a.At)
	}
	issueA, placeA := a.ID.Split()
	issueB, placeB := b.ID.Split()
	return cmp.Or(cmp.Compare(issueA, issueB), cmp.Compare(placeB, placeA))
}
