package store

import (
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// PushedWork is the latest work on an issue that a team's git remote has, from a submission or a handoff.
type PushedWork struct {
	Issue    todo.ID          `json:"issue"`
	Commit   string           `json:"commit"`
	Branch   string           `json:"branch,omitempty"`
	Worktree session.Worktree `json:"worktree"`
	// Kept are all the commits that have a ref there for this issue.
	Kept []string `json:"kept"`
	// Undecided are the commits that were handed off, but may have been made for another issue in that worktree.
	Undecided []string `json:"undecided,omitempty"`
}

// Pushes holds each issue's pushed work, until that has landed.
type Pushes struct{ Table[todo.ID, PushedWork] }

const pushedTerm = "pushed"

// PushedWork opens the table.
func (tx *Tx) PushedWork() Pushes {
	terms := func(PushedWork) []string { return []string{pushedTerm} }
	return Pushes{Table[todo.ID, PushedWork]{tx: tx, table: PushedWorkTable, terms: terms}}
}

// All returns the pushed work of every issue that has any. Unlike a scan, it costs nothing for the other issues.
func (p Pushes) All() []PushedWork { return p.find(pushedTerm) }
