package undoing

import (
	"testing"

	"github.com/tandem/tandem/internal/store"
)

func commandOf(name string, changes ...store.Change) pastCommand {
	return pastCommandOf(store.Record{Command: name, Changes: changes})
}

func TestReversible(t *testing.T) {
	issue := store.Change{Table: store.IssueTable, Key: "td-a1"}
	lock := store.Change{Table: store.LockTable, Key: "src"}
	for _, c := range []struct {
		command pastCommand
		want    bool
	}{
		{commandOf("create", issue), true},
		{commandOf("note", store.Change{Table: store.NoteTable}), true},
		{commandOf("start", issue, lock, store.Change{Table: store.FocusTable}), true},
		{commandOf("edit", lock), false},
		{commandOf("config", store.Change{Table: store.SettingTable}), false},
		{commandOf("create", issue, store.Change{Table: "a table of a later version"}), false},
		{commandOf("import", issue), false},
		{commandOf("redact", issue), false},
		{commandOf("land", issue), false},
		{commandOf("lock", issue, lock), false},
		{commandOf("unlock", issue, lock), false},
		{commandOf("workspace link", issue), false},
		{commandOf("session cleanup", issue), false},
	} {
		if got := c.command.reversible(); got != c.want {
			t.Errorf("%s of %v: got %t", c.command.Command, c.command.changes, got)
		}
	}
}

func TestWhatBuildsOnANewIssue(t *testing.T) {
	create := commandOf("create", store.Change{Table: store.IssueTable, Key: "td-a1", Set: []byte(`{}`)})
	for _, c := range []struct {
		table, key, set string
		want            bool
	}{
		{store.IssueTable, "td-a1", `{"title":"New"}`, true},
		{store.EntryTable, "ev-a1-2", `{}`, true},
		{store.LinkTable, "td-a1/main.go", `{}`, true},
		{store.IssueTable, "td-b2", `{"parent_id":"td-a1"}`, true},
		{store.IssueTable, "td-b2", `{"depends_on":["td-c3","td-a1"]}`, true},
		{store.IssueTable, "td-b2", `{"redirect_to":"td-a1"}`, true},
		{store.IssueTable, "td-b2", `{"submissions":[{"owners":{"abc":"td-a1"}}]}`, true},
		{store.EntryTable, "ev-b2-1", `{"to":"td-a1"}`, true},
		{store.LockTable, "src", `{"issue_id":"td-a1"}`, true},
		{store.BoardTable, "bd-1", `{"order":["td-a1"]}`, true},
		{store.WorkSessionTable, "ws-1", `{"issues":["td-a1"]}`, true},
		{store.IssueTable, "td-b2", `{"parent_id":"td-a12"}`, false},
		{store.IssueTable, "td-b2", `{"title":"td-a1"}`, false},
		{store.LockTable, "src", ``, false},
	} {
		later := store.Change{Table: c.table, Key: c.key, Set: []byte(c.set)}
		if got := create.builtOnBy(later, create.Issues); got != c.want {
			t.Errorf("%s %s %s: got %t", c.table, c.key, c.set, got)
		}
	}
}
