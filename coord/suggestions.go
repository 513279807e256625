package coord

import (
	"context"
	"slices"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/journal"
)

// Suggestions lists, newest first, the captured entries that nobody has judged:
// an issue's or, if ref is empty, every issue's.
func (j Journal) Suggestions(ctx context.Context, ref string) ([]journal.Entry, error) {
	return read(ctx, j.p, func(t *txn) ([]journal.Entry, error) {
		entries := t.Entries().All()
		if ref != "" {
			issue, err := t.issue(ref)
			if err != nil {
				return nil, err
			}
			entries = slices.Values(t.Entries().Of(issue.ID))
		}
		waiting := []journal.Entry{}
		for entry := range entries {
			if !entry.Suggested || !entry.Stands() {
				continue
			}
			if issue, _ := t.Issues().Get(entry.Issue); !issue.Deleted() {
				waiting = append(waiting, entry)
			}
		}
		slices.SortStableFunc(waiting, func(a, b journal.Entry) int { return b.At.Compare(a.At) })
		return waiting, nil
	})
}

// Confirm keeps captured entries, also ones that were dismissed.
func (j Journal) Confirm(ctx context.Context, refs []string) ([]journal.Entry, error) {
	return j.judge(ctx, "confirm", refs, true)
}

// Dismiss takes captured entries out of packs and searches. They stay in the history.
func (j Journal) Dismiss(ctx context.Context, refs []string) ([]journal.Entry, error) {
	return j.judge(ctx, "dismiss", refs, false)
}

func (j Journal) judge(ctx context.Context, command string, refs []string, keep bool) ([]journal.Entry, error) {
	return write(ctx, j.p, command, func(t *txn) ([]journal.Entry, error) {
		var judged []journal.Entry
		for _, ref := range refs {
			entry, err := t.entry(ref)
			if err != nil {
				return nil, err
			}
			if !entry.Captured() {
				return nil, fault.New(fault.InvalidInput, "%s was written on purpose, not suggested", entry.ID).
					WithHint("if it is wrong: td event-correct --corrects %s --task %s --text TEXT", entry.ID, entry.Issue)
			}
			entry.Suggested, entry.Dismissed = !keep, !keep
			t.Entries().Put(entry)
			judged = append(judged, entry)
		}
		return judged, nil
	})
}
