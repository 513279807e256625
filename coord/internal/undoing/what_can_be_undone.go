package undoing

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/rules/landing"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/query"
	"github.com/tandem/tandem/todo"
	"github.com/tandem/tandem/workspace"
)

// reversible reports whether a command can be undone at all. Mostly that follows
// from the tables that it changed, so a new table is safe until it is added here.
func (command pastCommand) reversible() bool {
	if looksReversibleButIsNot(command.Command) {
		return false
	}
	for _, c := range command.changes {
		switch c.Table {
		case store.IssueTable, store.EntryTable, store.LinkTable,
			store.NoteTable, store.BoardTable, store.WorkSessionTable:
			continue
		case store.LockTable:
			// Locks that came and went with an issue's claim follow the claim when that is undone.
			if len(command.Issues) == 0 {
				return false
			}
		default:
			return false
		}
	}
	return true
}

// looksReversibleButIsNot knows the commands whose changes can be just like those of one
// that can be undone. In the log, only the name tells an import from a "td create".
func looksReversibleButIsNot(name string) bool {
	firstWord, _, _ := strings.Cut(name, " ")
	switch firstWord {
	case "land", "workspace":
		return true // they also change branches and directories, which the log does not hold
	case "redact":
		return true // the old text is gone from the log
	case "import":
		return true // its issues could only be hidden, and would keep the ids they came with
	case "lock", "unlock":
		return true // a lock is taken back by the other command, which checks who else has it
	default:
		return name == "session cleanup" // the sessions that it ended stay ended
	}
}

// builtOnBy reports whether a later change rests on what a command did. It does if it
// is to one of the concerned issues, is to a record that the command changed, or
// refers to an issue that the command created.
func (command pastCommand) builtOnBy(later store.Change, concerned []todo.ID) bool {
	if slices.Contains(concerned, issueOf(later)) {
		return true
	}
	for _, c := range command.changes {
		if c.Table == later.Table && c.Key == later.Key {
			return true
		}
		createsIssue := c.Table == store.IssueTable && c.Creates()
		if createsIssue && slices.Contains(issuesReferredTo(later), todo.ID(c.Key)) {
			return true
		}
	}
	return false
}

// issuesReferredTo lists the issues that a change makes its record point at.
func issuesReferredTo(c store.Change) []todo.ID {
	switch c.Table {
	case store.IssueTable:
		return fieldsSet[loggedIssue](c).references()
	case store.EntryTable:
		return []todo.ID{fieldsSet[journal.Entry](c).To}
	case store.LockTable:
		return []todo.ID{fieldsSet[workspace.Lock](c).Issue}
	case store.BoardTable:
		return fieldsSet[query.Board](c).Order
	case store.WorkSessionTable:
		return fieldsSet[todo.WorkSession](c).Issues
	default:
		return nil
	}
}

// loggedIssue is an issue with its past submissions, which the log keeps in the same record.
type loggedIssue struct {
	todo.Issue
	Submissions []landing.Record `json:"submissions"`
}

func (i loggedIssue) references() []todo.ID {
	ids := append([]todo.ID{i.Parent, i.RedirectTo}, i.DependsOn...)
	for _, submission := range i.Submissions {
		ids = slices.AppendSeq(ids, maps.Values(submission.Owners))
	}
	return ids
}

// fieldsSet returns a record that has only the fields that a change set.
func fieldsSet[Record any](c store.Change) Record {
	var record Record
	_ = json.Unmarshal(c.Set, &record) // it fails only for a removal, which sets nothing
	return record
}
