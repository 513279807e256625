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

// pastCommand is a transaction of the log, or one line of it: what "td last" shows of it, and the records that it
// changed.
type pastCommand struct {
	api.Deed
	// changes are left out of a whole command that cannot be undone, since an import may have a million.
	changes []store.Change
}

// Last returns the caller's latest commands, at most limit of them, the newest first.
func Last(ctx context.Context, p *engine.Project, limit int) ([]api.Deed, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) ([]api.Deed, error) {
		latest := []api.Deed{}
		for command := range history(t) {
			latest = append(latest, command.Deed)
			if len(latest) == limit {
				break
			}
		}
		return latest, nil
	})
}

// history yields the caller's commands, the newest first. Commands of the sessions that
// the caller has succeeded count as its own. It ends where the first of those sessions
// began, so it never reads the whole of an old log.
//
// It leaves out what the caller's hooks and the capture worker recorded for it, which
// the caller did not ask for. The caller's undos show only as Undone on what they undid.
func history(t *engine.Txn) iter.Seq[pastCommand] {
	return func(yield func(pastCommand) bool) {
		if !t.Known {
			return
		}
		own := t.Sessions().Line(t.Me.Line)
		askedFor := func(record store.Record) bool {
			automatic := record.Source == journal.FromHook || record.Command == captureCommand
			return slices.Contains(own, record.Session) && !automatic
		}
		unmatchedUndos := 0
		for command := range commands(sinceSessionBegan(t), askedFor) {
			if command.Command == undoCommand {
				unmatchedUndos++
				continue
			}
			if unmatchedUndos > 0 {
				unmatchedUndos--
				command.Undone = true
			}
			if !yield(command) {
				return
			}
		}
	}
}

// sinceSessionBegan yields the log's lines, the newest first, back to the start of the transaction that made the first
// of the caller's sessions.
func sinceSessionBegan(t *engine.Txn) iter.Seq[store.Record] {
	return func(yield func(store.Record) bool) {
		began := false
		for record := range t.History() {
			began = began || createsSession(record, t.Me.Line)
			isOldest := began && record.Part == 0
			if !yield(record) || isOldest {
				return
			}
		}
	}
}

// commands puts together the transactions whose lines are wanted, the newest first. It leaves out those that changed
// nothing of note.
func commands(newestFirst iter.Seq[store.Record], wanted func(store.Record) bool) iter.Seq[pastCommand] {
	return func(yield func(pastCommand) bool) {
		var lines []pastCommand
		for record := range newestFirst {
			if !wanted(record) {
				continue
			}
			line := pastCommandOf(record)
			if looksReversibleButIsNot(record.Command) {
				line.changes = nil
			}
			lines = append(lines, line)
			if record.Part > 0 {
				continue
			}
			slices.Reverse(lines)
			command := joinLines(lines)
			lines = nil
			if command.Kind != "" && !yield(command) {
				return
			}
		}
	}
}

// joinLines makes one command of a transaction's lines.
func joinLines(lines []pastCommand) pastCommand {
	command := lines[0]
	command.changes = slices.Clip(command.changes)
	for _, line := range lines[1:] {
		firstWithIssues := len(command.Issues) == 0 && len(line.Issues) > 0
		if firstWithIssues || command.Kind == "" {
			command.Kind, command.Subject = line.Kind, line.Subject
		}
		command.Issues = append(command.Issues, line.Issues...)
		command.changes = append(command.changes, line.changes...)
	}
	command.Issues = lists.NonNil(lists.Distinct(command.Issues))
	return command
}

func createsSession(record store.Record, id session.ID) bool {
	return slices.ContainsFunc(record.Changes, func(c store.Change) bool {
		return c.Table == store.SessionTable && c.Key == string(id) && c.Creates()
	})
}

// pastCommandOf describes a line of the log. It leaves out changes to sessions,
// focuses and checks' results: commands make those in passing, and they are never undone.
func pastCommandOf(record store.Record) pastCommand {
	command := pastCommand{
		Deed: api.Deed{Seq: record.Seq, Session: record.Session, Command: record.Command, At: record.At},
	}
	var changedIssues []todo.ID
	command.changes = record.Changes
	if slices.ContainsFunc(record.Changes, isBookkeeping) {
		command.changes = slices.DeleteFunc(slices.Clone(record.Changes), isBookkeeping)
	}
	if record.Command == sessionCommand {
		command.changes = nil
	}
	for n, c := range command.changes {
		if n == 0 || !sameTimeline(command.changes[n-1], c) {
			changedIssues = append(changedIssues, issueOf(c))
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

func isBookkeeping(c store.Change) bool {
	tables := []string{store.SessionTable, store.FocusTable, store.CheckTable, store.PushedWorkTable}
	return slices.Contains(tables, c.Table)
}

// sameTimeline reports whether two changes are to entries of one issue, as most in an import are. It is much quicker
// than asking issueOf for both.
func sameTimeline(a, b store.Change) bool {
	withoutNumber := func(id string) string { return id[:max(0, strings.LastIndexByte(id, '-'))] }
	return a.Table == store.EntryTable && b.Table == store.EntryTable && withoutNumber(a.Key) == withoutNumber(b.Key)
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
