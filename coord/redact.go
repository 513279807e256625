package coord

import (
	"context"

	"github.com/tandem/tandem/journal"
)

// Redact removes an entry's words, and any copy of them, from every file that
// Tandem keeps. It cannot be undone. It returns the entry that records it.
func (j Journal) Redact(ctx context.Context, event, reason string) (journal.Entry, error) {
	return write(ctx, j.p, "redact", func(t *txn) (journal.Entry, error) {
		entry, err := t.entry(event)
		if err != nil {
			return entry, err
		}
		t.Redact(entry)
		return t.record(journal.Entry{Issue: entry.Issue, Type: journal.Audit, Text: "redacted " + string(entry.ID) + because(reason)}), nil
	})
}
