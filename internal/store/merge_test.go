package store

import (
	"strings"
	"testing"
)

func TestMerge(t *testing.T) {
	for name, c := range map[string]struct{ base, theirs, ours, want, clashes string }{
		"only they changed it":  {`{"title":"a"}`, `{"title":"b"}`, `{"title":"a"}`, `{"title":"b"}`, ""},
		"only they made it":     {"", `{"title":"b"}`, "", `{"title":"b"}`, ""},
		"only they removed it":  {`{"title":"a"}`, "", `{"title":"a"}`, "", ""},
		"both did the same":     {`{"title":"a"}`, `{"title":"b"}`, `{"title":"b"}`, `{"title":"b"}`, ""},
		"both changed a field":  {`{"title":"a"}`, `{"title":"b"}`, `{"title":"c"}`, `{"title":"c"}`, "title"},
		"removed and changed":   {`{"title":"a"}`, "", `{"title":"c"}`, `{"title":"c"}`, wholeRecord},
		"they cleared a field":  {`{"goal":"g","title":"a"}`, `{"title":"a"}`, `{"goal":"g","title":"c"}`, `{"title":"c"}`, ""},
		"they closed, we typed": {`{"status":"open"}`, `{"status":"closed"}`, `{"goal":"g","status":"open"}`, `{"goal":"g","status":"closed"}`, ""},
		"they approved what we have since replaced": {
			`{"status":"in_review","submission":1}`, `{"status":"closed","submission":1}`,
			`{"status":"in_review","submission":2}`, `{"status":"in_review","submission":2}`, "status",
		},
		"both worked on it": {
			`{}`, `{"claim":"x","implementers":["x"]}`,
			`{"claim":"y","implementers":["y"]}`, `{"claim":"y","implementers":["y","x"]}`, "claim",
		},
		"the later update counts": {
			`{"updated_at":"2026-01-01T00:00:00Z"}`, `{"updated_at":"2026-01-02T00:00:00Z"}`,
			`{"updated_at":"2026-01-03T00:00:00Z"}`, `{"updated_at":"2026-01-03T00:00:00Z"}`, "",
		},
	} {
		t.Run(name, func(t *testing.T) {
			record := func(s string) []byte {
				if s == "" {
					return nil
				}
				return []byte(s)
			}
			merged, clashes, err := merge(IssueTable, versions{record(c.base), record(c.theirs), record(c.ours)})
			must(t, err)
			if string(merged) != c.want || strings.Join(clashes, " ") != c.clashes {
				t.Errorf("got %s with clashes %q, want %s with %q", merged, clashes, c.want, c.clashes)
			}
		})
	}
}
