package journaling

import (
	"context"
	"slices"

	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/journal"
)

// Suggestions lists, newest first, the captured entries that nobody has confirmed or dismissed. The empty ref means
// those of all issues.
func Suggestions(ctx context.Context, p *engine.Project, ref string) ([]journal.Entry, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) ([]journal.Entry, error) {
		entries := t.Entries().All()
		if ref != "" {
			issue, err := t.FindIssue(ref)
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
			issue, _ := t.Issues().Get(entry.Issue)
			if !issue.Deleted() {
				waiting = append(waiting, entry)
			}
		}
		slices.SortStableFunc(waiting, func(a, b journal.Entry) int { return b.At.Compare(a.At) })
		return waiting, nil
	})
}

// Confirm turns captured entries into ordinary ones, even if they were dismissed before.
func Confirm(ctx context.Context, p *engine.Project, refs []string) ([]journal.Entry, error) {
	return judge(ctx, p, "confirm", refs, true)
}

// Dismiss takes captured entries out of packs and searches. They stay in the history.
func Dismiss(ctx context.Context, p *engine.Project, refs []string) ([]journal.Entry, error) {
	return judge(ctx, p, "dismiss", refs, false)
}

// judge confirms or dismisses captured entries. It refuses an entry that somebody wrote on purpose.
func judge(ctx context.Context, p *engine.Project, command string, refs []string, keep bool) ([]journal.Entry, error) {
	return engine.Write(ctx, p, command, func(t *engine.Txn) ([]journal.Entry, error) {
		var judged []journal.Entry
		for _, ref := range refs {
			entry, err := findEntry(t, ref)
			if err != nil {
				return nil, err
			}
			if !entry.Captured() {
				return nil, fault.New(fault.InvalidInput, "%s was written on purpose, not suggested", entry.ID).
					WithHint("if it is wrong: td event-correct --corrects %s --task %s --text TEXT", entry.ID, entry.Issue)
			}
			// A confirmed entry reads like any other. A dismissed one stays marked as a suggestion.
			entry.Suggested = !keep
			entry.Dismissed = !keep
			t.Entries().Put(entry)
			judged = append(judged, entry)
		}
		return judged, nil
	})
}
