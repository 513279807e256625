package importer_test

import (
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/importer"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/query"
	"github.com/tandem/tandem/todo"
)

// memory is a store that holds what plans add to it.
type memory struct {
	issues  map[todo.ID]*todo.Issue
	entries map[journal.EntryID]journal.Entry
	links   []todo.Link
	boards  []query.Board
	notes   []todo.Note
	work    []todo.WorkSession
}

func newMemory() *memory {
	return &memory{issues: map[todo.ID]*todo.Issue{}, entries: map[journal.EntryID]journal.Entry{}}
}

func (m *memory) Issue(id todo.ID) *todo.Issue     { return m.issues[id] }
func (m *memory) Boards() []query.Board            { return slices.Clone(m.boards) }
func (m *memory) Notes() []todo.Note               { return m.notes }
func (m *memory) WorkSessions() []todo.WorkSession { return m.work }

func (m *memory) Entry(id journal.EntryID) (journal.Entry, bool) {
	entry, ok := m.entries[id]
	return entry, ok
}

func (m *memory) Timeline(id todo.ID) []journal.Entry {
	var timeline []journal.Entry
	for n := range m.issues[id].Entries {
		timeline = append(timeline, m.entries[journal.NewEntryID(id, n+1)])
	}
	return timeline
}

func (m *memory) Links(id todo.ID) []todo.Link {
	return slices.DeleteFunc(slices.Clone(m.links), func(link todo.Link) bool { return link.Issue != id })
}

func (m *memory) add(t *testing.T, source *importer.Source) importer.Account {
	t.Helper()
	plan, err := source.Plan(m, time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC))
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range plan.Corrected {
		m.entries[entry.ID] = entry
	}
	if plan.Additions != nil {
		for added, err := range plan.Additions {
			if err != nil {
				t.Fatal(err)
			}
			m.store(t, added)
		}
	}
	m.boards = append(m.boards, plan.Boards...)
	m.notes, m.work = append(m.notes, plan.Notes...), append(m.work, plan.WorkSessions...)
	return plan.Account
}

func (m *memory) store(t *testing.T, added importer.Addition) {
	t.Helper()
	if added.Issue != nil {
		if m.issues[added.Issue.ID] != nil {
			t.Fatalf("the plan replaces %s", added.Issue.ID)
		}
		m.issues[added.Issue.ID] = added.Issue
	}
	for _, entry := range added.Entries {
		_, n := entry.ID.Split()
		m.entries[entry.ID] = entry
		m.issues[entry.Issue].Entries = max(n, m.issues[entry.Issue].Entries)
	}
	m.links = append(m.links, added.Files...)
}

func (m *memory) addText(t *testing.T, text string) importer.Account {
	t.Helper()
	source, err := importer.Read(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return m.add(t, source)
}

func (m *memory) addFile(t *testing.T, path string) importer.Account {
	t.Helper()
	source, err := importer.ReadFile(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	return m.add(t, source)
}

// named finds an issue by its id or an alias.
func (m *memory) named(t *testing.T, name string) *todo.Issue {
	t.Helper()
	for _, id := range slices.Sorted(maps.Keys(m.issues)) {
		if string(id) == name || slices.Contains(m.issues[id].Aliases, name) {
			return m.issues[id]
		}
	}
	t.Fatalf("no issue goes by %s", name)
	return nil
}

// story is a timeline as "type author: words" lines.
func (m *memory) story(issue *todo.Issue) []string {
	var lines []string
	for _, entry := range m.Timeline(issue.ID) {
		lines = append(lines, fmt.Sprintf("%s %s: %s", entry.Type, entry.Session, entry.Words()))
	}
	return lines
}

// tally is an account's counts as "kind imported/present/skipped".
func tally(account importer.Account) string {
	var parts []string
	for _, c := range account.Counts {
		parts = append(parts, fmt.Sprintf("%s %d/%d/%d", c.Kind, c.Imported, c.Present, c.Skipped))
	}
	return strings.Join(parts, ", ")
}

func fixture(tb testing.TB, name string) string {
	tb.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		tb.Fatal(err)
	}
	return string(data)
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("\n got %+v\nwant %+v", got, want)
	}
}
