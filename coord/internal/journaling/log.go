package journaling

import (
	"cmp"
	"context"
	"strings"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// Log adds a statement or a comment to an issue's timeline.
func Log(ctx context.Context, p *engine.Project, s api.Statement) (journal.Entry, error) {
	return engine.Write(ctx, p, "log", func(t *engine.Txn) (journal.Entry, error) {
		issue, err := t.FindIssueOrFocus(s.Issue)
		if err != nil {
			return journal.Entry{}, err
		}
		return AddStatement(t, &issue, journal.Entry{Type: cmp.Or(s.Type, journal.Progress), Text: s.Text})
	})
}

// AddStatement records the caller's own words. Anything but a comment counts as work on the issue, so it takes over
// an issue that was handed off to the caller.
func AddStatement(t *engine.Txn, issue *todo.Issue, entry journal.Entry) (journal.Entry, error) {
	if strings.TrimSpace(entry.Text) == "" {
		return entry, fault.New(fault.InvalidInput, "the text is empty")
	}
	if entry.Type != journal.Comment {
		if !entry.Type.Stated() {
			return entry, fault.New(fault.InvalidInput, "an entry of type %q is made by its own command", entry.Type)
		}
		if err := t.NoteWorkOn(issue); err != nil {
			return entry, err
		}
	}
	entry.Issue = issue.ID
	return t.RecordEntry(entry), nil
}

// findEntry finds an entry by its id, or by the id that it had in the tool it was imported from.
func findEntry(t *engine.Txn, ref string) (journal.Entry, error) {
	ref = strings.TrimSpace(ref)
	if entry, ok := t.Entries().Get(journal.EntryID(strings.ToLower(ref))); ok {
		return entry, nil
	}
	for _, id := range t.Entries().From(ref) {
		if entry, ok := t.Entries().Get(id); ok {
			return entry, nil
		}
	}
	return journal.Entry{}, fault.New(fault.NotFound, "entry not found: %s", text.Clip(ref, 60)).
		WithHint("list an issue's entries with: td events list ID")
}
