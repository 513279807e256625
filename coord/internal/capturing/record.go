package capturing

import (
	"slices"
	"strings"

	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/capture"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// openIssueFor stores a new issue that stands for a conversation, and returns its id.
func openIssueFor(t *engine.Txn, conversation string, issue todo.Issue, source journal.Source) (todo.ID, error) {
	issue.ID = todo.NewID(t.Issues().Has)
	issue.Type = todo.Task
	issue.Priority = todo.P2
	issue.Creator = t.Me.ID
	issue.AutoOpened = true
	if err := issue.Validate(); err != nil {
		return "", err
	}
	t.Issues().Put(issue)
	t.RecordEntry(journal.Entry{
		Issue: issue.ID, Type: journal.Opened, At: issue.CreatedAt, Source: source, Origin: openingOrigin(conversation),
	})
	return issue.ID, nil
}

// openingOrigin is the origin of the entry that opens a conversation's issue, by which backfill finds that issue again.
func openingOrigin(conversation string) string { return capture.Origin(conversation, "") }

// unrecorded leaves out the entries that are in the store already. The same words can arrive more than once: from a
// hook as they are said, and later from the transcript.
func unrecorded(t *engine.Txn, entries []journal.Entry) []journal.Entry {
	return slices.DeleteFunc(slices.Clone(entries), func(e journal.Entry) bool {
		return len(t.Entries().From(e.Origin)) > 0
	})
}

// addSuggestions adds entries to an issue, and counts them. It leaves out those that only repeat the timeline, as
// when an agent tells the user what it has just logged.
func addSuggestions(t *engine.Txn, issue todo.ID, entries []journal.Entry) (added int) {
	normalized := func(e journal.Entry) string { return strings.ToLower(strings.TrimRight(e.Text, ". ")) }
	said := map[string]bool{}
	for _, entry := range t.Entries().Of(issue) {
		said[normalized(entry)] = true
	}
	for _, entry := range entries {
		if said[normalized(entry)] {
			continue
		}
		said[normalized(entry)] = true
		entry.Issue = issue
		t.Entries().Append(entry)
		added++
	}
	return added
}
