package store

import (
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

const openTerm = "open question"

func newsTerm(issue todo.ID) string { return "news " + string(issue) }

// talkTerms lead to the entries that wait for someone, so that finding those reads no timeline.
func talkTerms(entry *journal.Entry) []string {
	var terms []string
	if entry.Open && entry.Stands() {
		terms = append(terms, openTerm)
	}
	if entry.News && entry.Stands() {
		terms = append(terms, newsTerm(entry.Issue))
	}
	return terms
}

// Open lists the questions and blockers that wait for someone, in no particular order.
func (t Entries) Open() []journal.EntryID { return findKeys[journal.EntryID](t.tx, t.name(), openTerm) }

// News lists an issue's entries that were news to its holder, in no particular order.
func (t Entries) News(issue todo.ID) []journal.EntryID {
	return findKeys[journal.EntryID](t.tx, t.name(), newsTerm(issue))
}
