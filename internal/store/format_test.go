package store

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/todo"
)

// Each log in testdata was written by the first release that had its format, and is never edited after that release.
// Every later one must open it whole.
func TestOpensFormat1(t *testing.T) { checkOpens(t, "testdata/format-1.jsonl", checkFormat1Meaning) }

// testdata/format-2.sh made this one, by carrying on from the first.
func TestOpensFormat2(t *testing.T) { checkOpens(t, "testdata/format-2.jsonl", checkFormat2Meaning) }

// A table that no log here has could lose a field unnoticed. A release that adds one adds a log too.
func TestTheLogsHaveEveryTable(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.jsonl")
	seen := map[string]bool{}
	for _, path := range paths {
		log, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for name := range statedRecords(t, log) {
			seen[name.table] = true
		}
	}
	for _, table := range new(Tx).schema() {
		if !seen[table.name()] {
			t.Errorf("no log in testdata has a record of %s", table.name())
		}
	}
}

func checkOpens(t *testing.T, path string, checkMeaning func(*testing.T, *Tx)) {
	t.Helper()
	log, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	s := New(Options{Dir: t.TempDir()})
	if err := os.WriteFile(s.LogPath(), log, 0o600); err != nil {
		t.Fatal(err)
	}
	stated := statedRecords(t, log)
	err = s.View(t.Context(), func(tx *Tx) error {
		for name, want := range stated {
			if got := decodedRecord(t, tx, name); !holds(got, want) {
				t.Errorf("%s %s is\n%v\nand the log says\n%v", name.table, name.key, got, want)
			}
		}
		checkMeaning(t, tx)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	if err := s.Update(t.Context(), func(tx *Tx) error { tx.Notes().Put("nt-1", todo.Note{ID: "nt-1"}); return nil }); err != nil {
		t.Errorf("cannot carry on writing: %v", err)
	}
	if err := s.Verify(t.Context()); err != nil {
		t.Error(err)
	}
}

// statedRecords reads the log as docs/storage.md describes it, with no type of ours.
func statedRecords(t *testing.T, log []byte) map[valueName]map[string]any {
	t.Helper()
	records := map[valueName]map[string]any{}
	for line := range bytes.Lines(log) {
		var r struct {
			Changes []struct {
				Table, Key string
				Set, Was   map[string]any
			}
		}
		if err := json.Unmarshal(line, &r); err != nil {
			t.Fatal(err)
		}
		for _, c := range r.Changes {
			if name := (valueName{c.Table, c.Key}); c.Set == nil || c.Was == nil {
				records[name] = c.Set
			} else {
				maps.Copy(records[name], c.Set)
			}
		}
	}
	return records
}

// decodedRecord passes a record through its Go type, which loses any field that
// the type has lost.
func decodedRecord(t *testing.T, tx *Tx, name valueName) (record map[string]any) {
	t.Helper()
	table, _ := tx.table(name.table)
	encoded := table.getJSON(name.key)
	if entry, ok := tx.Entries().Get(journal.EntryID(name.key)); ok {
		encoded = encode(tx, entry)
	}
	if encoded != nil {
		if err := json.Unmarshal(encoded, &record); err != nil {
			t.Fatal(err)
		}
	}
	return record
}

// holds lets got have more fields than want, as a later release may.
func holds(got, want any) bool {
	object, isObject := want.(map[string]any)
	have, _ := got.(map[string]any)
	if !isObject || object == nil {
		return reflect.DeepEqual(got, want)
	}
	for name, value := range object {
		if !holds(have[name], value) {
			return false
		}
	}
	return have != nil
}

func checkFormat2Meaning(t *testing.T, tx *Tx) {
	t.Helper()
	for _, id := range []todo.ID{"td-f20001", "td-f20002"} {
		issue, _ := tx.Issues().Get(id)
		if len(issue.Description) != 33_000 || tx.Entries().Of(id)[0].Text != "A comment" {
			t.Errorf("%s, from the long transaction, has a description of %d bytes", id, len(issue.Description))
		}
	}
	if attempts := tx.Attempts().Of("td-f20001"); len(attempts) != 3 {
		t.Errorf("the issue that td run took has %d attempts, want its work, its check and its review", len(attempts))
	}
	longest := int64(0)
	for record := range tx.History() {
		longest = max(longest, record.Part+1)
	}
	if longest != 2 {
		t.Errorf("the longest transaction has %d lines, want 2", longest)
	}
	if pushed := tx.PushedWork().All(); len(pushed) != 1 || pushed[0].Issue != "td-f20002" || pushed[0].Branch != "third" {
		t.Errorf("the work that the team's other clone pushed is %+v", pushed)
	}
	if landed, _ := tx.Issues().Get("td-f20003"); landed.Landing != todo.Landed {
		t.Errorf("the landed issue is %+v", landed)
	}
}

func checkFormat1Meaning(t *testing.T, tx *Tx) {
	t.Helper()
	if all, open := len(tx.Issues().All()), len(tx.Issues().Unsettled()); all != 7 || open != 4 {
		t.Errorf("%d issues, %d unsettled; want 7 and 4", all, open)
	}
	parser, _ := tx.Issues().Get("td-bf902b")
	if parser.Status != todo.Closed || parser.Landing != todo.Landed || parser.Description != "Two lines,\n\"quoted\" <é>" {
		t.Errorf("the landed issue is %+v", parser)
	}
	if _, apart := parser.Implementers[0].Standing(parser.Implementers); apart || len(parser.Implementers) != 2 {
		t.Errorf("its implementers are %+v", parser.Implementers)
	}
	var decisions []review.Decision
	for _, entry := range tx.Entries().Of(parser.ID) {
		if entry.Type == journal.Reviewed {
			decisions = append(decisions, entry.Verdict.Decision)
		}
	}
	if !slices.Equal(decisions, []review.Decision{review.Rejected, review.Approved}) {
		t.Errorf("its verdicts are %v", decisions)
	}
	if len(tx.Issues().Aliased("bd-12")) != 1 || len(tx.Sessions().Named("工人")) != 1 || len(tx.Locks().Covering("docs/guide.md", false)) != 1 {
		t.Error("the imported id, the forced session or the lock is not found by its key")
	}
}
