package coord

import (
	"context"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// History looks back over what the caller has done, and takes it back.
type History struct{ p *Project }

// History returns the handle.
func (p *Project) History() History { return History{p} }

// Deed is one command that the caller ran.
type Deed struct {
	// Seq is its line's sequence number in the log.
	Seq     int64      `json:"seq"`
	Session session.ID `json:"session_id"`
	Command string     `json:"action_type"`
	// Kind and Subject name the first record that it changed.
	Kind    string    `json:"entity_type"`
	Subject string    `json:"entity_id"`
	Issues  []todo.ID `json:"issues"`
	At      time.Time `json:"timestamp"`
	Undone  bool      `json:"undone"`
}

// pastCommand is a line of the log: what is shown of it, and the records that it changed.
type pastCommand struct {
	Deed
	changes []store.Change
}

const undoCommand = "undo"

// Last returns the caller's latest deeds, at most limit of them, the newest first.
func (h History) Last(ctx context.Context, limit int) ([]Deed, error) {
	return read(ctx, h.p, func(t *txn) ([]Deed, error) {
		deeds := []Deed{}
		for deed := range t.deeds(nil) {
			if deeds = append(deeds, deed.Deed); len(deeds) == limit {
				break
			}
		}
		return deeds, nil
	})
}

// deeds yields what the caller and its predecessors did, the newest first. On the
// way it hands others the rest: what other sessions, or the caller's hooks, did.
func (t *txn) deeds(others func(pastCommand)) iter.Seq[pastCommand] {
	return func(yield func(pastCommand) bool) {
		line, undos := t.Sessions().Line(t.me.Line), 0
		for record := range t.History() {
			deed := deedOf(record)
			switch mine := slices.Contains(line, record.Session); {
			case !t.known:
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
				return c.Creates() && c.Key == string(t.me.Line) && c.Table == store.SessionTable
			}) {
				return
			}
		}
	}
}

// deedOf leaves out the bookkeeping of sessions, which is nobody's deed.
func deedOf(record store.Record) pastCommand {
	deed := pastCommand{Deed: Deed{Seq: record.Seq, Session: record.Session, Command: record.Command, At: record.At}}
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
	if deed.Issues = listOf(distinct(deed.Issues)); len(deed.Issues) > 0 {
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
