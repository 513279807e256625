package importer_test

import (
	"bytes"
	"crypto/sha256"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/importer"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/todo"
)

func makeDatabase(t *testing.T, path, script string) {
	t.Helper()
	plain := filepath.Join(t.TempDir(), "db")
	db, err := sql.Open("sqlite", plain)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if _, err := db.Exec(script); err != nil {
		t.Fatal(err)
	}
	if err := os.Rename(plain, path); err != nil {
		t.Fatal(err)
	}
}

func TestTDDatabase(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a #1 100%.db")
	makeDatabase(t, path, fixture(t, "td.sql"))
	before, _ := os.ReadFile(path)
	m := newMemory()
	equal(t, tally(m.addFile(t, path)), "issues 5/0/0, parent_links 2/0/0, dependencies 1/0/0, logs 2/0/1, handoffs 1/0/0, "+
		"comments 1/0/0, reviews 1/0/0, rejections 1/0/0, files 1/0/1, boards 2/0/0, board_positions 2/0/0, notes 2/0/0, "+
		"work_sessions 2/0/0, work_session_tags 2/0/0, sessions 2/0/0, session_history 2/0/0, git_snapshots 1/0/0, other_records 0/0/2")

	epic, closed, rejected := m.named(t, "td-00000a"), m.named(t, "td-00000b"), m.named(t, "td-00000c")
	equal(t, epic.CreatedAt, time.Date(2026, 3, 1, 8, 0, 0, 123456789, time.UTC))
	equal(t, rejected.CreatedAt, time.Date(2026, 3, 1, 17, 2, 0, 5e8, time.UTC))
	equal(t, []any{epic.Labels, epic.Due, epic.Rework, epic.Aliases}, []any{[]string{"tides", "q1"}, todo.Date("2026-04-01"), false, []string(nil)})
	equal(t, m.story(closed), []string{
		"decision ses_ann: Heights are integers", "handoff ses_ann: Lexer\nUnits\nNo floats", "verdict ses_ann: Small (self-review)",
	})
	equal(t, m.Timeline(closed.ID)[1].Git, journal.Snapshot{Branch: "heights", Commit: "abc1234"})
	equal(t, m.story(rejected)[1:], []string{"verdict ses_lead: No test"})
	equal(t, rejected.Rework, true)
	equal(t, rejected.Implementers, []review.Party{{Session: "ses_ann", Forced: "ann"}})
	equal(t, m.named(t, "td-00000d").Claim.Session, "ses_ann")
	equal(t, m.named(t, "td-00000e").Deleted(), true)
	equal(t, m.boards[1].Order, []todo.ID{"td-00000d", "td-00000a"})
	equal(t, m.notes[0].Content, "A thought")

	addsNothing(t, m.addFile(t, path))
	if after, _ := os.ReadFile(path); !bytes.Equal(before, after) {
		t.Error("the database was changed")
	}
}

func addsNothing(t *testing.T, account importer.Account) {
	t.Helper()
	for _, count := range account.Counts {
		if count.Imported > 0 {
			t.Errorf("a repeated import added %d %s", count.Imported, count.Kind)
		}
	}
}

func TestTDExportOldAndNew(t *testing.T) {
	m := newMemory()
	equal(t, tally(m.addFile(t, "testdata/td-export.json")), "issues 2/0/0, dependencies 1/0/2, logs 2/0/0, handoffs 3/0/0, files 1/0/0")
	current, old := m.named(t, "td-00000b"), m.named(t, "td-0c0c0c0c")
	equal(t, m.story(current), []string{
		"decision ses_ann: Heights are integers", "handoff ses_ann: Lexer\nUnits", "handoff ses_ann: Units",
		"verdict ses_lead: No test",
	})
	equal(t, current.Rework, true)
	equal(t, m.story(old), []string{"decision ses_ann: Heights are integers", "handoff ses_ann: Feet?"})
	equal(t, [][]todo.ID{current.DependsOn, old.DependsOn}, [][]todo.ID{{old.ID}, nil})
}

func TestBeads(t *testing.T) {
	m := newMemory()
	account := m.addFile(t, "testdata/beads.jsonl")
	equal(t, tally(account), "issues 6/0/0, parent_links 1/0/0, dependencies 2/0/2, other_links 2/0/0, comments 2/0/0, notes 1/0/0")
	equal(t, account.Skipped, []importer.Remark{
		{Reason: "the link leads to an issue that is neither in the file nor here", Records: []string{"bd-2 → bd-404"}},
		{Reason: "the link would close a cycle", Records: []string{"bd-2 → bd-1.1"}},
	})
	epic, child, hooked, foreign := m.named(t, "bd-1"), m.named(t, "bd-1.1"), m.named(t, "bd-2"), m.named(t, "web-a3f")
	equal(t, epic.Priority, todo.P0)
	equal(t, m.story(epic), []string{"decision ann: One table a port", "audit ann: estimated_minutes: 30"})
	equal(t, []any{child.Type, child.Labels, child.Parent, child.External, child.Outcome, child.ClosedAt},
		[]any{todo.Task, []string{"spike"}, epic.ID, []string{"parent-child web-a3f"}, "Works", child.UpdatedAt})
	equal(t, m.story(child), []string{"comment bo: Metres?", "comment ann: Yes"})
	equal(t, []any{hooked.Status, hooked.Priority, string(hooked.Claim.Session)}, []any{todo.InProgress, todo.P2, "bo"})
	equal(t, []any{foreign.Description, foreign.Labels, foreign.DependsOn, foreign.Deleted(), foreign.CreatedAt.Minute()},
		[]any{"Its keys differ", []string{"triage"}, []todo.ID{epic.ID}, false, 3})
	equal(t, []any{m.named(t, "bd-3").Deleted(), m.named(t, "bd-3").Type, m.named(t, "bd-4").Deleted()}, []any{true, todo.Bug, true})
}

func TestTaskJournal(t *testing.T) {
	home, root := t.TempDir(), t.TempDir()
	for _, dir := range []string{"events", "state"} {
		if err := os.Mkdir(filepath.Join(home, dir), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	canonical, _ := filepath.EvalSymlinks(root)
	name := fmt.Sprintf("%x", sha256.Sum256([]byte(canonical)))[:16]
	log := filepath.Join(home, "events", name+".jsonl")
	if err := os.WriteFile(log, []byte(fixture(t, "events.jsonl")), 0o600); err != nil {
		t.Fatal(err)
	}
	makeDatabase(t, filepath.Join(home, "state", name+".sqlite"), `
		CREATE TABLE tasks (task_id TEXT, goal TEXT, outcome TEXT, outcome_tag TEXT, external TEXT);
		INSERT INTO tasks VALUES ('tj-aaaaaa', 'Right to a centimetre', NULL, NULL, 'TIDE-1,linked:tj-bbbbbb'),
			('tj-bbbbbb', NULL, 'Already covered', 'abandoned', '')`)
	found := importer.Find(root, []string{root}, func(key string) string { return map[string]string{"TASK_JOURNAL_DATA_DIR": home}[key] })
	equal(t, found, []importer.Candidate{{Format: importer.TaskJournal, Path: log}})

	m := newMemory()
	equal(t, tally(m.addFile(t, log)), "issues 2/0/0, parent_links 1/0/0, events 10/0/1")
	task, sub := m.named(t, "tj-aaaaaa"), m.named(t, "tj-bbbbbb")
	equal(t, []any{task.Title, task.Goal, task.External}, []any{"Fix heights", "Right to a centimetre", []string{"TIDE-1", "linked:tj-bbbbbb"}})
	equal(t, m.story(task), []string{
		"open user: Heights look wrong at low tide", "constraint agent: Ports want centimetres", "hypothesis classifier: The gauge drifts",
		"correction agent: It is our rounding", "decision agent: Use integers\nNot chosen: floats; they drift\nSee tide/parse.go",
		"boundary classifier: Conversation compacted at noon",
	})
	wrong, right := m.Timeline(task.ID)[2], m.Timeline(task.ID)[3]
	equal(t, []any{wrong.Suggested, wrong.ReplacedBy, right.Corrects}, []any{true, right.ID, wrong.ID})
	equal(t, []any{sub.Title, sub.Parent, sub.Status, sub.Outcome, sub.OutcomeTag, m.Timeline(sub.ID)[2].To},
		[]any{"Add a test", task.ID, todo.Closed, "Already covered", todo.Abandoned, task.ID})
}

func TestGitHub(t *testing.T) {
	m := newMemory()
	equal(t, tally(m.addFile(t, "testdata/github.json")), "issues 2/0/0, comments 1/0/0")
	open, closed := m.named(t, "gh-7"), m.named(t, "#8")
	equal(t, []any{open.Type, open.Priority, open.Labels, open.Sprint, open.Description, string(open.Creator)},
		[]any{todo.Bug, todo.P1, []string{"bug", "priority: high", "assignee:bo"}, "v1", "Steps:\n1. Wait", "ann"})
	equal(t, m.story(open), []string{"comment bo: Me too"})
	equal(t, []any{closed.Type, closed.Status, closed.OutcomeTag, closed.ClosedAt.Day()}, []any{todo.Feature, todo.Closed, todo.Abandoned, 2})
}
