package undoing

import (
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// The names under which the log has some commands.
const (
	undoCommand    = "undo"
	captureCommand = "capture"
	sessionCommand = "session"
)

// pastCommand is a line of the log: what "td last" shows of it, and the records that it changed.
type pastCommand struct {
	api.Deed
	changes []store.Change
}

// Last returns the caller's latest commands, at most limit of them, the newest first.
func Last(ctx context.Context, p *engine.Project, limit int) ([]api.Deed, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) ([]api.Deed, error) {
		latest := []api.Deed{}
		for command, own := range history(t) {
			if !own {
				continue
			}
			latest = append(latest, command.Deed)
			if len(latest) == limit {
				break
			}
		}
		return latest, nil
	})
}

// history yields past commands, the newest first, and whether each is the caller's own.
// Commands of the sessions that the caller has succeeded count as its own. It ends
// where the first of those sessions began, so it never reads the whole of an old log.
//
// It leaves out what the caller's hooks and the capture worker recorded for it, which
// the caller did not ask for. The caller's undos show only as Undone on what they undid.
func history(t *engine.Txn) iter.Seq2[pastCommand, bool] {
	return func(yield func(pastCommand, bool) bool) {
		if !t.Known {
			return
		}
		line := t.Sessions().Line(t.Me.Line)
		unmatchedUndos := 0
		for record := range t.History() {
			command := pastCommandOf(record)
			own := slices.Contains(line, record.Session)
			automatic := record.Source == journal.FromHook || record.Command == captureCommand
			shown := len(command.changes) > 0 && (!own || !automatic)
			if shown && own {
				if record.Command == undoCommand {
					unmatchedUndos++
					shown = false
				} else if unmatchedUndos > 0 {
					unmatchedUndos--
					command.Undone = true
				}
			}
			if shown && !yield(command, own) {
				return
			}
			if createsSession(record, t.Me.Line) {
				return
			}
		}
	}
}

func createsSession(record store.Record, id session.ID) bool {
	return slices.ContainsFunc(record.Changes, func(c store.Change) bool {
		return c.Table == store.SessionTable && c.Key == string(id) && c.Creates()
	})
}

// pastCommandOf describes a line of the log. It leaves out changes to sessions and
// focuses: any command may make those in passing, and they are never undone.
func pastCommandOf(record store.Record) pastCommand {
	command := pastCommand{
		Deed: api.Deed{Seq: record.Seq, Session: record.Session, Command: record.Command, At: record.At},
	}
	var changedIssues []todo.ID
	for _, c := range record.Changes {
		bookkeeping := c.Table == store.SessionTable || c.Table == store.FocusTable
		if bookkeeping || record.Command == sessionCommand {
			continue
		}
		command.changes = append(command.changes, c)
		if id := issueOf(c); id != "" {
			changedIssues = append(changedIssues, id)
		}
	}
	command.Issues = lists.NonNil(lists.Distinct(changedIssues))

	// The subject is the first issue that it changed, or else the first record of any kind.
	if len(command.Issues) > 0 {
		command.Kind, command.Subject = store.IssueTable, string(command.Issues[0])
	} else if len(command.changes) > 0 {
		command.Kind, command.Subject = command.changes[0].Table, command.changes[0].Key
	}
	return command
}

// issueOf is the issue that a changed record is, or is a part of. It is empty for a note, a board and the like.
func issueOf(c store.Change) todo.ID {
	switch c.Table {
	case store.EntryTable:
		id, _ := journal.EntryID(c.Key).Split()
		return id
	case store.IssueTable, store.LinkTable:
		id, _, _ := strings.Cut(c.Key, "/") // a link's key is ISSUE/PATH
		return todo.ID(id)
	default:
		return ""
	}
}
