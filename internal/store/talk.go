package store

import (
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// questions names the one term that leads to the open questions and blockers. Every briefing asks for it.
const (
	questions = "question"
	openTerm  = "open"
)

func questionTerms(entry *journal.Entry) []string {
	if entry.Open && entry.Stands() {
		return []string{openTerm}
	}
	return nil
}

func newsTerm(issue todo.ID) string { return "news " + string(issue) }

// newsTerms lead to the entries that were news to a holder, so that finding those reads no timeline.
func newsTerms(entry *journal.Entry) []string {
	if entry.News && entry.Stands() {
		return []string{newsTerm(entry.Issue)}
	}
	return nil
}

// Open lists the questions and blockers that wait for someone, in no particular order.
func (t Entries) Open() []journal.EntryID {
	return findKeys[journal.EntryID](t.tx, questions, openTerm)
}

// News lists an issue's entries that were news to its holder, in no particular order.
func (t Entries) News(issue todo.ID) []journal.EntryID {
	return findKeys[journal.EntryID](t.tx, t.name(), newsTerm(issue))
}
