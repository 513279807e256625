package importer_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tandem/tandem/todo"
)

func bead(id, title, day, more string) string {
	return fmt.Sprintf(`{"id":%q,"title":%q,"created_at":"2026-03-%sT10:00:00Z"%s}`+"\n", id, title, day, more)
}

func TestALaterFileAddsWordsAndChangesNothing(t *testing.T) {
	m := newMemory()
	m.addText(t, bead("bd-1", "First", "01", ""))
	account := m.addText(t, bead("bd-1", "Renamed", "01", `,"status":"closed","comments":[{"author":"bo","text":"New"}],"blockedBy":["bd-2"]`)+
		bead("bd-2", "Second", "02", ""))
	equal(t, tally(account), "issues 1/1/0, dependencies 0/0/1, comments 1/0/0")
	first := m.named(t, "bd-1")
	equal(t, []any{first.Title, first.Status, m.story(first)}, []any{"First", todo.Open, []string{"comment bo: New"}})
	equal(t, account.Adjusted[0].Records, []string{"bd-1 (open here, closed in the file)"})

	m.addText(t, bead("bd-3", "Third", "03", `,"blockedBy":["BD-1"]`))
	equal(t, m.named(t, "bd-3").DependsOn, []todo.ID{first.ID})
}

func TestClonesThatShareAnIDKeepBothIssues(t *testing.T) {
	for _, id := range []string{"bd-1", "td-abc123"} {
		m := newMemory()
		m.addText(t, bead(id, "Ours", "01", ""))
		theirs := bead(id, "Theirs", "02", "") + bead("bd-9", "Waits for theirs", "02", `,"blockedBy":["`+id+`"]`)
		account := m.addText(t, theirs)
		equal(t, tally(account), "issues 2/0/0, dependencies 1/0/0")
		equal(t, len(account.Adjusted), 1)
		equal(t, m.issues[m.named(t, "bd-9").DependsOn[0]].Title, "Theirs")
		addsNothing(t, m.addText(t, theirs))
	}
}

func TestOneOddRecordDoesNotStopTheRest(t *testing.T) {
	m := newMemory()
	account := m.addText(t, "<<<<<<< HEAD\n"+
		bead("bd-1", "New", "01", `,"updated_at":"2026-03-05T00:00:00Z"`)+"=======\n"+
		bead("bd-1", "Old", "01", `,"updated_at":"2026-03-04T00:00:00Z"`)+">>>>>>> theirs\n"+
		bead("", "No id", "01", "")+
		bead("bd-2", strings.Repeat("long ", 400), "01", `,"priority":9,"due_at":"01/02/2027"`)+
		bead("bd-3", "Too large", "01", `,"description":"`+strings.Repeat("x", 1<<20+1)+`"`)+
		`{"id":"bd-4","tit`)
	equal(t, tally(account), "issues 2/0/7")
	equal(t, m.named(t, "bd-1").Title, "New")
	long := m.named(t, "bd-2")
	equal(t, []any{len(long.Description), long.Labels, long.Due}, []any{1999, []string{"priority:9"}, todo.Date("")})
	equal(t, account.Adjusted[0].Records, []string{"bd-2 (due_at 01/02/2027)"})
}

func TestALongCycleLosesOneLink(t *testing.T) {
	const length = 5000
	var file strings.Builder
	for n := range length {
		file.WriteString(bead(fmt.Sprint("bd-", n), "Link", "01", fmt.Sprintf(`,"blockedBy":["bd-%d"]`, (n+1)%length)))
	}
	equal(t, tally(newMemory().addText(t, file.String())), "issues 5000/0/0, dependencies 4999/0/1")
}

// hasCycle is the plain, slow check.
func (m *memory) hasCycle(next func(*todo.Issue) []todo.ID) bool {
	for id, issue := range m.issues {
		if slices.ContainsFunc(next(issue), func(to todo.ID) bool {
			return todo.Cycle(id, to, func(id todo.ID) []todo.ID { return next(m.issues[id]) }) != nil
		}) {
			return true
		}
	}
	return false
}
