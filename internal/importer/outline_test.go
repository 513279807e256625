package importer_test

import (
	"fmt"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/tandem/tandem/internal/importer"
	"github.com/tandem/tandem/todo"
)

func (m *memory) EveryIssue() iter.Seq[*todo.Issue] { return maps.Values(m.issues) }
func (m *memory) HasFile(string) bool               { return false }

// addPlan imports a plan as if from a path, and returns its tree, one issue a line.
func (m *memory) addPlan(t *testing.T, path string, source *importer.Source) (string, importer.Account) {
	t.Helper()
	now := time.Date(2027, 1, 1, 0, 0, len(m.issues), 0, time.UTC)
	recognised := source.Recognise(m, importer.Occasion{Path: path, Now: now})
	account := m.add(t, recognised.Source)
	return m.draw(recognised.Tree, ""), account
}

func (m *memory) draw(nodes []importer.Node, indent string) string {
	var out strings.Builder
	for _, node := range nodes {
		issue := m.issues[node.ID]
		if issue == nil {
			continue
		}
		var needs []string
		for _, id := range issue.DependsOn {
			needs = append(needs, m.issues[id].Title)
		}
		fmt.Fprintf(&out, "%s%s: %s %s %s", indent, issue.Title, issue.Priority, issue.Status, issue.Type)
		for _, field := range []struct{ name, value string }{
			{"after", strings.Join(needs, "|")}, {"touches", strings.Join(issue.Touches, "|")},
			{"labels", strings.Join(issue.Labels, "|")}, {"text", issue.Description}, {"accept", issue.Acceptance},
		} {
			if field.value != "" {
				fmt.Fprintf(&out, " %s=%q", field.name, field.value)
			}
		}
		out.WriteString("\n" + m.draw(node.Children, indent+"  "))
	}
	return out.String()
}

func read(t *testing.T, text string) *importer.Source {
	t.Helper()
	source, err := importer.Read(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return source
}

func TestPlansAsPeopleSaveThem(t *testing.T) {
	for _, name := range []string{"plan.md", "spec-kit.md", "task-master.json"} {
		for variant, vary := range map[string]func(string) string{
			"clean":           func(s string) string { return s },
			"BOM":             func(s string) string { return "\ufeff" + s },
			"CRLF":            func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
			"CR":              func(s string) string { return strings.ReplaceAll(s, "\n", "\r") },
			"trailing spaces": func(s string) string { return "\n" + strings.ReplaceAll(s, "\n", "  \n") },
			"no-break spaces": strings.NewReplacer("- [ ] ", "-\u00a0[\u00a0] ", "Depends on", "Depends\u00a0 on").Replace,
			"UTF-16": func(s string) string {
				s, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
				return s
			},
		} {
			t.Run(name+"/"+variant, func(t *testing.T) {
				m := newMemory()
				tree, _ := m.addPlan(t, name, read(t, vary(fixture(t, name))))
				equal(t, tree, fixture(t, name+".tree"))
				_, again := m.addPlan(t, "elsewhere", read(t, fixture(t, name)))
				addsNothing(t, again)
			})
		}
	}
}

func TestWhatAPlanGetsWrongIsReported(t *testing.T) {
	_, account := newMemory().addPlan(t, "", read(t, `Some words first.
- [ ] A
  Priority: whenever
  Depends: B, Twin, Nowhere
- [ ] B
  Depends: A
- [ ] Twin
- [ ] Twin
- [ ]
`))
	equal(t, tally(account), "issues 4/0/1, dependencies 1/0/3")
	equal(t, len(account.Adjusted), 2)
}

func TestAListThatWasGeneratedAfreshIsNew(t *testing.T) {
	list := func(titles ...string) *importer.Source {
		var tasks []string
		for n, title := range titles {
			tasks = append(tasks, fmt.Sprintf(`{"id":%d,"title":%q}`, n+1, title))
		}
		return read(t, `{"tasks":[`+strings.Join(tasks, ",")+`]}`)
	}
	m := newMemory()
	m.addPlan(t, "tasks.json", list("Set up", "Parse", "Print"))
	_, reworded := m.addPlan(t, "tasks.json", list("Set up", "Parse dates", "Print"))
	equal(t, tally(reworded), "issues 0/3/0")
	_, afresh := m.addPlan(t, "tasks.json", list("Set up", "Bill", "Refund"))
	equal(t, tally(afresh), "issues 2/1/0")
}

func TestBacklogDirectory(t *testing.T) {
	dir := t.TempDir()
	for path, content := range map[string]string{
		"config.yml":      "project_name: Tides\nstatuses: [To Do, In Progress, Shipped]\n",
		"tasks/readme.md": "# Tasks\n",
		"tasks/1.md": "\ufeff---\r\nid: TIDE-1\r\ntitle: Moon\r\nstatus: In Progress\r\nassignee: @ada\r\npriority: High\r\n" +
			"created_date: 2026-03-01\r\n---\r\n## Description\r\n<!-- SECTION:DESCRIPTION:BEGIN -->\r\n## Why\r\nTides\r\n" +
			"<!-- SECTION:DESCRIPTION:END -->\r\n## Implementation Notes\r\nHalf done\r\n## Comments\r\n" +
			"<!-- COMMENTS:BEGIN -->\r\nauthor: @bo\r\ncreated: 2026-03-02 10:00\r\n---\r\nNice\r\n---\r\n<!-- COMMENTS:END -->\r\n",
		"tasks/1.10.md":      "---\nid: TIDE-1.10\ntitle: Phases\nstatus: Shipped\nparent_task_id: task-001\ndependencies: [task-2, task-9]\n---\n",
		"completed/2.md":     "---\nid: TIDE-2\ntitle: Sun\ntype: bug\nlabels: [sky]\n---\n## Final Summary\nIt rises\n",
		"drafts/1.md":        "---\nid: DRAFT-1\ntitle: Stars\nstatus: Draft\n---\n",
		"archive/tasks/3.md": "---\nid: TIDE-3\ntitle: Comets\nstatus: To Do\n---\n",
	} {
		path = filepath.Join(dir, path)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	source, err := importer.ReadFile(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	m := newMemory()
	tree, account := m.addPlan(t, "backlog", source)
	equal(t, tree, `Moon: P1 in_progress task text="## Why\nTides"
  Phases: P2 closed task after="Sun"
Sun: P2 closed bug labels="sky"
Stars: P2 blocked task labels="draft"
Comets: P2 closed task
`)
	equal(t, tally(account), "issues 5/0/1, parent_links 1/0/0, dependencies 1/0/1, comments 1/0/0")
	equal(t, m.story(m.named(t, "TIDE-1")), []string{"open : ", "progress : Half done", "comment bo: Nice"})
	equal(t, m.named(t, "TIDE-2").Outcome, "It rises")
	equal(t, m.named(t, "TIDE-3").OutcomeTag, todo.Abandoned)
	_, again := m.addPlan(t, "backlog", source)
	addsNothing(t, again)
}

// FuzzPlan holds, for any plan, that its issues are valid and that a second import adds none.
func FuzzPlan(f *testing.F) {
	for _, name := range []string{"plan.md", "spec-kit.md", "task-master.json"} {
		f.Add(fixture(f, name))
	}
	f.Fuzz(func(t *testing.T, input string) {
		source, err := importer.Read(strings.NewReader(input))
		if err != nil {
			return
		}
		m := newMemory()
		m.addPlan(t, "plan", source)
		for _, issue := range m.issues {
			if err := issue.Validate(); err != nil {
				t.Fatal(err)
			}
		}
		_, again := m.addPlan(t, "plan", source)
		addsNothing(t, again)
	})
}
