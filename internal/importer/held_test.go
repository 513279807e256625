package importer_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tandem/tandem/internal/importer"
	"github.com/tandem/tandem/todo"
)

func importText(t *testing.T, m *memory, content string) importer.Account {
	t.Helper()
	path := filepath.Join(t.TempDir(), "issues.json")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return m.addFile(t, path)
}

// recordsWith lists the records of the remarks whose reason has some words.
func recordsWith(remarks []importer.Remark, words string) []string {
	var records []string
	for _, remark := range remarks {
		if strings.Contains(remark.Reason, words) {
			records = append(records, remark.Records...)
		}
	}
	return records
}

func TestPriorityLabelsAsProjectsSpellThem(t *testing.T) {
	for want, labels := range map[todo.Priority][]string{
		todo.P0: {"P0", "priority/critical-urgent", "Priority: Urgent", ":fire: p0", "priority: very high", "P-critical"},
		todo.P1: {
			"p1", "prio:p1", "prio/high", "priority::1", "Priority 1", "priority-high", "high priority", "High-Priority",
			"P-high", "P1-high", "P1: must have", "Pri1", "🔥 Priority: High", "priority/important-soon", "[Priority] High",
		},
		todo.P3: {"priority/backlog", "low_priority", "priority/P3"},
		todo.P4: {"p4-nice-to-have", "priority: very low"},
		todo.P2: {"priority/important-longterm", "p2p", "P-linux", "high", "severity: high", "area/p1", "needs-priority", "v1", "1"},
	} {
		for _, label := range labels {
			m := newMemory()
			account := importText(t, m, fmt.Sprintf(`[{"number":1,"title":"One","labels":[{"name":%q}]}]`, label))
			if got := m.named(t, "gh-1").Priority; got != want || len(recordsWith(account.Adjusted, "label")) > 0 {
				t.Errorf("%q gave %s, want %s; remarks: %v", label, got, want, account.Adjusted)
			}
		}
	}

	m := newMemory()
	account := importText(t, m, `[{"number":1,"title":"One","labels":["priority: soonish"]},
		{"number":2,"title":"Two","labels":["P1","priority: low"]}]`)
	equal(t, recordsWith(account.Adjusted, `"priority: soonish" names no known priority`), []string{"gh-1"})
	equal(t, m.named(t, "gh-2").Priority, todo.P1)
}

func TestGitHubLinks(t *testing.T) {
	m := newMemory()
	file := strings.ReplaceAll(`[
{"number":1,"title":"Parent","url":"@/1","subIssues":{"nodes":[{"number":3,"url":"@/3"}],"totalCount":1}},
{"number":2,"title":"Waits","url":"@/2","parent":{"number":1,"url":"@/1"},
 "blockedBy":{"nodes":[{"number":3,"url":"@/3","state":"OPEN"}],"totalCount":1}},
{"number":3,"title":"Blocks","url":"@/3","parent":null,"blockedBy":{"nodes":[],"totalCount":0},"blocking":[{"number":2},{"number":1}]},
{"number":4,"title":"Waits elsewhere","url":"@/4","blockedBy":[{"number":3,"url":"https://github.com/o/other/issues/3","state":"OPEN"}]},
{"number":5,"title":"Waited","url":"@/5","blockedBy":[{"number":99,"url":"@/99","state":"CLOSED"}]},
{"number":6,"title":"A change","url":"https://github.com/issues/pull/pull/6"}]`, "@", "https://github.com/issues/pull/issues")
	account := importText(t, m, file)
	equal(t, tally(account), "issues 5/0/1, parent_links 2/0/0, dependencies 2/0/2")

	parent, waits, blocks := m.named(t, "gh-1"), m.named(t, "gh-2"), m.named(t, "gh-3")
	equal(t, []todo.ID{waits.Parent, blocks.Parent}, []todo.ID{parent.ID, parent.ID})
	equal(t, [][]todo.ID{waits.DependsOn, parent.DependsOn}, [][]todo.ID{{blocks.ID}, {blocks.ID}})
	elsewhere := m.named(t, "gh-4")
	equal(t, []any{elsewhere.Status, len(elsewhere.DependsOn), m.named(t, "gh-5").Status}, []any{todo.Blocked, 0, todo.Open})
	equal(t, recordsWith(account.Adjusted, "left out"), []string(nil))

	again := importText(t, m, file)
	addsNothing(t, again)
	equal(t, again.Adjusted, []importer.Remark{})
}

func TestWhatAGitHubImportLeavesOutIsReported(t *testing.T) {
	comments := make([]string, 100)
	for n := range comments {
		comments[n] = fmt.Sprintf(`{"body":"Comment %d"}`, n)
	}
	m := newMemory()
	account := importText(t, m, `[[
{"id":71,"node_id":"I_1","number":1,"title":"From REST","comments":4,"locked":false,"reactions":{"+1":2},"milestone":null,
 "issue_dependencies_summary":{"blocked_by":1}}],
[{"number":2,"title":"Much discussed","projectItems":[{"title":"Roadmap"}],"isPinned":true,"comments":[`+strings.Join(comments, ",")+`]}]]`)

	equal(t, tally(account), "issues 2/0/0, comments 100/0/4")
	equal(t, m.named(t, "gh-1").Status, todo.Blocked)
	equal(t, recordsWith(account.Adjusted, "exactly 100 comments"), []string{"gh-2"})
	equal(t, recordsWith(account.Adjusted, `"reactions"`), []string{"gh-1"})
	equal(t, recordsWith(account.Adjusted, `"projectItems"`), []string{"gh-2"})
	equal(t, len(recordsWith(account.Adjusted, "was left out")), 3)
}

func TestEveryFormatReportsAFieldThatItDrops(t *testing.T) {
	for name, content := range map[string]string{
		"td":           `[{"issue":{"id":"td-00000a","title":"One","original_size":9}}]`,
		"beads":        `{"id":"bd-1","title":"One","original_size":9}`,
		"Task Journal": `{"event_id":"e1","task_id":"tj-1","type":"open","text":"One","original_size":9}`,
	} {
		account := importText(t, newMemory(), content)
		left := slices.Concat(recordsWith(account.Adjusted, `"original_size"`), recordsWith(account.Adjusted, "was left out"))
		if len(left) != 2 {
			t.Errorf("%s: %v", name, account.Adjusted)
		}
	}
}
