// Package archive holds a project's history outside any store. It is what an export
// writes, and what every import is turned into.
package archive

import (
	"io"

	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/query"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/todo"
)

// The values of "format" and "version" in an export.
const (
	Format  = "tandem"
	Version = 1
)

// Archive is issues with their history, and what belongs to the whole project.
type Archive struct {
	Issues       []*Record
	Boards       []query.Board
	Notes        []todo.Note
	WorkSessions []todo.WorkSession
}

// Record is one issue and everything kept about it.
type Record struct {
	Issue        todo.Issue      `json:"issue"`
	Implementers []review.Party  `json:"implementers,omitempty"`
	Entries      []journal.Entry `json:"entries,omitempty"`
	Files        []todo.Link     `json:"files,omitempty"`
}

// WriteJSON writes one JSON object with a record on each line, so that two
// exports can be compared with diff.
func (a *Archive) WriteJSON(w io.Writer) error { return write(w, a, false, each(a.Issues, marshal)) }
