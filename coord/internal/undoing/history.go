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
	"github.com/tandem/tandem/todo"
)

// pastCommand is a line of the log: what is shown of it, and the records that it changed.
type pastCommand struct {
	api.Deed
	changes []store.Change
}

const undoCommand = "undo"

// Last returns the caller's latest deeds, at most limit of them, the newest first.
func Last(ctx context.Context, p *engine.Project, limit int) ([]api.Deed, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) ([]api.Deed, error) {
		deeds := []api.Deed{}
		for deed := range ownDeeds(t, nil) {
			if deeds = append(deeds, deed.Deed); len(deeds) == limit {
				break
			}
		}
		return deeds, nil
	})
}

// ownDeeds yields what the caller and its predecessors did, the newest first. On the
// way it hands others the rest: what other sessions, or the caller's hooks, did.
func ownDeeds(t *engine.Txn, others func(pastCommand)) iter.Seq[pastCommand] {
	return func(yield func(pastCommand) bool) {
		line, undos := t.Sessions().Line(t.Me.Line), 0
		for record := range t.History() {
			deed := deedOf(record)
			switch mine := slices.Contains(line, record.Session); {
			case !t.Known:
				return
			case len(deed.changes) == 0:
			case !mine || record.Source == journal.FromHook || record.Command == "capture":
				if others != nil && !mine {
					others(deed)
				}
			case record.Command == undoCommand:
				undos++
			default:
				if deed.Undone, undos = undos > 0, max(0, undos-1); !yield(deed) {
					return
				}
			}
			if slices.ContainsFunc(record.Changes, func(c store.Change) bool {
				return c.Creates() && c.Key == string(t.Me.Line) && c.Table == store.SessionTable
			}) {
				return
			}
		}
	}
}

// deedOf leaves out the bookkeeping of sessions, which is nobody's deed.
func deedOf(record store.Record) pastCommand {
	deed := pastCommand{Deed: api.Deed{Seq: record.Seq, Session: record.Session, Command: record.Command, At: record.At}}
	for _, c := range record.Changes {
		if record.Command == "session" || c.Table == store.SessionTable || c.Table == store.FocusTable {
			continue
		}
		if deed.changes = append(deed.changes, c); deed.Kind == "" {
			deed.Kind, deed.Subject = c.Table, c.Key
		}
		if id := issueChanged(c); id != "" {
			deed.Issues = append(deed.Issues, id)
		}
	}
	if deed.Issues = lists.NonNil(lists.Distinct(deed.Issues)); len(deed.Issues) > 0 {
		deed.Kind, deed.Subject = store.IssueTable, string(deed.Issues[0])
	}
	return deed
}

func issueChanged(c store.Change) todo.ID {
	if c.Table == store.EntryTable {
		id, _ := journal.EntryID(c.Key).Split()
		return id
	}
	if owner, _, _ := strings.Cut(c.Key, "/"); c.Table == store.IssueTable || c.Table == store.LinkTable {
		return todo.ID(owner)
	}
	return ""
}
