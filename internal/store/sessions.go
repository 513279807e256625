package store

import (
	"github.com/tandem/tandem/session"
)

// Sessions holds every session there has been. Its lookups cost the same however
// many have ended.
type Sessions struct {
	Table[session.ID, session.Session]
}

// Sessions opens the table.
func (tx *Tx) Sessions() Sessions {
	return Sessions{Table[session.ID, session.Session]{tx: tx, table: SessionTable, terms: sessionTerms}}
}

const runningTerm = "running"

func lineTerm(line session.ID) string         { return "line " + string(line) }
func nameTerm(name string) string             { return "name " + name }
func worktreeTerm(w session.Worktree) string  { return "worktree " + string(w) }
func processTerm(p session.Process) string    { return "process " + string(p) }
func conversationTerm(a session.Actor) string { return "conversation " + a.Conversation }

func sessionTerms(s session.Session) []string {
	terms := []string{lineTerm(s.Line)}
	if s.Ended() {
		return terms
	}
	if s.Forced != "" {
		return append(terms, runningTerm, nameTerm(s.Forced))
	}
	terms = append(terms, runningTerm, worktreeTerm(s.Worktree))
	if s.Actor.Process != "" && s.Actor.Kind.IsAgent() {
		terms = append(terms, processTerm(s.Actor.Process))
	}
	if s.Actor.Conversation != "" {
		terms = append(terms, conversationTerm(s.Actor))
	}
	return terms
}

// Running returns the sessions that have not ended, stale ones included.
func (s Sessions) Running() []session.Session { return s.find(runningTerm) }

// Named returns the running session under a forced name, if any.
func (s Sessions) Named(name string) []session.Session { return s.find(nameTerm(name)) }

// In returns the running sessions of a worktree that have no forced name.
func (s Sessions) In(w session.Worktree) []session.Session { return s.find(worktreeTerm(w)) }

// Of returns the running sessions, forced ones aside, of an agent's process or, if
// that is not known, of its conversation.
func (s Sessions) Of(agent session.Actor) []session.Session {
	if agent.Process != "" {
		return s.find(processTerm(agent.Process))
	}
	return s.find(conversationTerm(agent))
}

// Line lists a line of sessions: its first, and every successor.
func (s Sessions) Line(line session.ID) []session.ID {
	return findKeys[session.ID](s.tx, s.table, lineTerm(line))
}
