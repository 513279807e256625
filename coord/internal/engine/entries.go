package engine

import (
	"cmp"

	"github.com/tandem/tandem/internal/rules/talk"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// ReasonSuffix ends a sentence with a colon and the reason, if there is one.
func ReasonSuffix(reason string) string {
	if reason == "" {
		return ""
	}
	return ": " + reason
}

// PackOf loads an issue's timeline and linked files.
func (t *Txn) PackOf(issue todo.Issue) journal.Pack {
	return journal.Pack{Issue: issue, Timeline: t.Entries().Of(issue.ID), Links: t.Links().Of(issue.ID)}
}

// RecordEntry adds an entry to its issue's timeline, as the caller's and as of now.
// If its text breaks a limit, the transaction fails when the use case returns.
//
// Every entry comes through here, so no use case can forget to tell the holder, or to end a question that it settles.
func (t *Txn) RecordEntry(entry journal.Entry) journal.Entry {
	entry.Session, entry.Agent = t.Me.ID, t.Me.Actor.Kind
	entry.Source = cmp.Or(entry.Source, t.Project.Options.Source)
	if entry.At.IsZero() {
		entry.At = t.Now
	}
	t.Refused = cmp.Or(t.Refused, text.Check("the text", entry.Words()))
	entry.Open = talk.Asks(entry.Type)
	t.markNews(&entry)
	entry = t.Entries().Append(entry)
	t.endSettledQuestions(&entry)
	return entry
}

// RecordText is RecordEntry for an entry that is only text.
func (t *Txn) RecordText(issue *todo.Issue, kind journal.Type, words string) {
	t.RecordEntry(journal.Entry{Issue: issue.ID, Type: kind, Text: words})
}
