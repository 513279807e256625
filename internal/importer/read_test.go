package importer_test

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/importer"
	"github.com/tandem/tandem/todo"
)

func textFixtures() []string {
	return []string{"td-export.json", "beads.jsonl", "events.jsonl", "github.json", "tandem.json"}
}

func respellTimes(layout string, zone *time.Location) func(string) string {
	return func(s string) string {
		return regexp.MustCompile(`2026-\d\d-\d\dT[\d:]+Z`).ReplaceAllStringFunc(s, func(written string) string {
			t, _ := time.Parse(time.RFC3339, written)
			return t.In(zone).Format(layout)
		})
	}
}

// sortKeys writes each value again, which puts its keys in another order.
func sortKeys(s string) string {
	var out strings.Builder
	for decoder := json.NewDecoder(strings.NewReader(s)); decoder.More(); {
		var value any
		if decoder.Decode(&value) != nil || json.NewEncoder(&out).Encode(value) != nil {
			return ""
		}
	}
	return out.String()
}

func TestVariantsGiveTheSameResult(t *testing.T) {
	india := time.FixedZone("", 5*3600+1800)
	for name, vary := range map[string]func(string) string{
		"BOM":             func(s string) string { return "\ufeff" + s },
		"CRLF":            func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"CR":              func(s string) string { return strings.ReplaceAll(s, "\n", "\r") },
		"numbers as text": strings.NewReplacer(`"points":5`, `"points":"5"`, `:0.7`, `:"0.7"`).Replace,
		"blank lines":     func(s string) string { return "\n" + strings.ReplaceAll(s, "\n", "\n \n") },
		"UTF-16": func(s string) string {
			s, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s)
			return s
		},
		"reordered keys":  sortKeys,
		"an offset":       respellTimes("2006-01-02T15:04:05.000Z07:00", india),
		"a short offset":  respellTimes("2006-01-02 15:04:05 -0700", india),
		"SQLite's times":  respellTimes(time.DateTime, time.UTC),
		"e-mail's times":  respellTimes(time.RFC1123Z, india),
		"lower-case time": respellTimes("2006-01-02t15:04:05z", time.UTC),
	} {
		for _, file := range textFixtures() {
			t.Run(name+"/"+file, func(t *testing.T) {
				clean, varied := newMemory(), newMemory()
				equal(t, varied.addText(t, vary(fixture(t, file))), clean.addText(t, fixture(t, file)))
				equal(t, varied, clean)
			})
		}
	}
}

func TestWhatCannotBeReadIsRefusedWithItsCause(t *testing.T) {
	export := fixture(t, "td-export.json")
	for input, want := range map[string]string{
		"\n":                                    "is empty",
		"id,title\n1,Tides":                     "line 1 is not JSON",
		export[:len(export)/3]:                  "is not JSON",
		strings.Repeat("[", 1<<20):              "max depth",
		`{"name":"package"}`:                    "no format",
		`[{"title":"No number"}]`:               "no id, number or url",
		"{}\n{\"id\":\"a\",\"title\":\"\xe9\"}": "line 2 is not UTF-8",
		`{"format":"tandem","version":2}`:       "version 2",
		"SQLite format 3\x00":                   "from a pipe",
	} {
		if _, err := importer.Read(strings.NewReader(input)); err == nil || !strings.Contains(err.Error(), want) || fault.From(err).Hint == "" {
			t.Errorf("Read(%.30q) = %v, want %q and a hint", input, err, want)
		}
	}
}

// FuzzImport holds, for any input, that what is planned is valid, has no cycle,
// and is not planned a second time.
func FuzzImport(f *testing.F) {
	for _, file := range textFixtures() {
		f.Add(fixture(f, file))
	}
	f.Fuzz(func(t *testing.T, input string) {
		source, err := importer.Read(strings.NewReader(input))
		if err != nil {
			return
		}
		m := newMemory()
		m.add(t, source)
		for id, issue := range m.issues {
			if parsed, _ := todo.ParseID(string(id)); parsed != id || issue.Validate() != nil {
				t.Fatalf("planned an invalid issue: %+v", issue)
			}
			if _, err := json.Marshal([]any{issue, m.Timeline(id)}); err != nil {
				t.Fatal(err)
			}
		}
		if m.hasCycle(func(issue *todo.Issue) []todo.ID { return issue.DependsOn }) {
			t.Fatal("planned a cycle")
		}
		addsNothing(t, m.add(t, source))
	})
}
