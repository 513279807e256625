package store

import (
	"github.com/tandem/tandem/internal/rules/attempt"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// Attempts holds every step that td run has taken. Its lookups cost the same however many have ended.
type Attempts struct {
	table Table[string, attempt.Attempt]
}

// Attempts opens the table.
func (tx *Tx) Attempts() Attempts {
	return Attempts{Table[string, attempt.Attempt]{tx: tx, table: AttemptTable, terms: attemptTerms}}
}

const openAttemptTerm = "open"

func attemptTerms(a attempt.Attempt) []string {
	var terms []string
	if a.Open() {
		terms = append(terms, openAttemptTerm)
	}
	if a.Role == attempt.Work || a.Role == attempt.Review {
		terms = append(terms, nameTerm(a.Name))
	}
	if a.Worktree != "" {
		terms = append(terms, worktreeTerm(a.Worktree))
	}
	return terms
}

// Put stores an attempt.
func (t Attempts) Put(a attempt.Attempt) { t.table.Put(a.Key(), a) }

// Get returns an attempt as it is stored now.
func (t Attempts) Get(a attempt.Attempt) (attempt.Attempt, bool) { return t.table.Get(a.Key()) }

// Of returns an issue's attempts, oldest first.
func (t Attempts) Of(issue todo.ID) attempt.History { return t.table.under(string(issue)) }

// All returns every attempt there has been.
func (t Attempts) All() []attempt.Attempt { return t.table.All() }

// Open returns the attempts that have not ended.
func (t Attempts) Open() []attempt.Attempt { return t.table.find(openAttemptTerm) }

// Named returns the attempt of the worker or reviewer that was started under a TD_SESSION_ID.
func (t Attempts) Named(name string) (attempt.Attempt, bool) {
	found := t.table.find(nameTerm(name))
	if len(found) == 0 {
		return attempt.Attempt{}, false
	}
	return found[0], true
}

// In returns the attempts that worked in a worktree.
func (t Attempts) In(w session.Worktree) []attempt.Attempt { return t.table.find(worktreeTerm(w)) }
