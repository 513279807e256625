// Package archive holds a project's history outside any store. It is what an export
// writes, and what every import is turned into.
package archive

import (
	"bufio"
	"encoding/json"
	"fmt"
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
func (a *Archive) WriteJSON(w io.Writer) error {
	// A bufio.Writer keeps its first error for Flush to return.
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, `{"format":%q,"version":%d`, Format, Version)
	if err := writeList(out, "issues", a.Issues); err != nil {
		return err
	}
	if err := writeList(out, "boards", a.Boards); err != nil {
		return err
	}
	if err := writeList(out, "notes", a.Notes); err != nil {
		return err
	}
	if err := writeList(out, "work_sessions", a.WorkSessions); err != nil {
		return err
	}
	fmt.Fprintln(out, "}")
	return out.Flush()
}

func writeList[T any](out io.Writer, name string, items []T) error {
	fmt.Fprintf(out, ",\n%q:[", name)
	separator := ""
	for _, item := range items {
		line, err := json.Marshal(item)
		if err != nil {
			return fmt.Errorf("export %s: %w", name, err)
		}
		fmt.Fprintf(out, "%s\n%s", separator, line)
		separator = ","
	}
	fmt.Fprint(out, "\n]")
	return nil
}
