package coord

import (
	"context"
	"strings"

	"github.com/tandem/tandem/internal/capture/secret"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/journal"
)

// Redaction asks for an entry's words to be removed.
type Redaction struct {
	Event string
	// Secret is a text to remove wherever it stands, for one that does not look like a key.
	Secret string
	Reason string
}

// Redact removes an entry's words from every file that Tandem keeps, with any copy
// of them, and of what looks like a key among them. The entry that opened an issue
// stands for the keys in the issue's own text. It cannot be undone. It returns the
// entry that records it.
func (j Journal) Redact(ctx context.Context, req Redaction) (journal.Entry, error) {
	named := strings.TrimSpace(req.Secret)
	if req.Secret != "" && len(named) < store.MinSecret {
		return journal.Entry{}, fault.New(fault.InvalidInput, "a secret of under %d bytes could be a common word", store.MinSecret).
			WithHint("give it with some of the text beside it")
	}
	return write(ctx, j.p, "redact", func(t *txn) (journal.Entry, error) {
		entry, err := t.entry(req.Event)
		if err != nil {
			return entry, err
		}
		keys := secret.Find(entry.Words())
		if entry.Type == journal.Opened {
			issue, _ := t.Issues().Get(entry.Issue)
			for _, field := range append([]string{issue.Title, issue.Description, issue.Acceptance, issue.Goal, issue.Outcome}, issue.External...) {
				keys = append(keys, secret.Find(field)...)
			}
		}
		if entry.Words() == "" && len(keys) == 0 && named == "" {
			return entry, fault.New(fault.InvalidInput, "%s has no words to remove", entry.ID).
				WithHint("name the text, wherever it stands: td redact %s --secret TEXT", entry.ID)
		}
		t.Redact(entry, keys, named)
		return t.record(journal.Entry{Issue: entry.Issue, Type: journal.Audit, Text: "redacted " + string(entry.ID) + because(req.Reason)}), nil
	})
}
