package edit_test

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"github.com/tandem/tandem/internal/setup/edit"
)

func ours(value gjson.Result) bool { return value.Get("command").Str == "td" }

func TestAppendFollowsTheFilesStyle(t *testing.T) {
	for name, test := range map[string]struct{ before, after string }{
		"new file": {"", "{\n  \"hooks\": [\n    {\n      \"command\": \"td\"\n    }\n  ]\n}\n"},
		"one line": {`{"a":1}`, `{"a":1,"hooks":[{"command":"td"}]}`},
		"tabs, CRLF and a mark": {
			"\ufeff{\r\n\t\"hooks\": [\r\n\t\t1\r\n\t]\r\n}",
			"\ufeff{\r\n\t\"hooks\": [\r\n\t\t1,\r\n\t\t{\r\n\t\t\t\"command\": \"td\"\r\n\t\t}\r\n\t]\r\n}",
		},
		"comment and trailing comma": {
			"{\n \"a\": 1, // why\n}",
			"{\n \"a\": 1, // why\n \"hooks\": [\n  {\n   \"command\": \"td\"\n  }\n ],\n}",
		},
	} {
		t.Run(name, func(t *testing.T) {
			doc, err := edit.ParseJSON(test.before)
			if err != nil {
				t.Fatal(err)
			}
			if err := doc.Append([]string{"hooks"}, `{"command":"td"}`); err != nil || doc.String() != test.after {
				t.Fatalf("got %q, %v; want %q", doc, err, test.after)
			}
			if doc.Remove([]string{"hooks", "*"}, ours); doc.String() != test.before {
				t.Errorf("removal left %q", doc)
			}
		})
	}
}

func TestRemoveUndoesAppendHoweverTheFileIsSpaced(t *testing.T) {
	gap := rapid.SampledFrom([]string{"", " ", "\n", "\n\t", "\n\n  ", " // note\n  ", "/* note */", "\n  /* a\n b */ ", "\r\n "})
	rapid.Check(t, func(t *rapid.T) {
		var text strings.Builder
		comma := rapid.SampledFrom([]string{"", ","}).Draw(t, "trailing comma")
		for token := range strings.FieldsSeq(`{ "a" : 1 , "hooks" : { "Stop" : [ "theirs" ` + comma + ` ] } ` + comma + ` }`) {
			text.WriteString(token + gap.Draw(t, "gap"))
		}
		keys := rapid.SampledFrom([][]string{{"hooks", "Stop"}, {"hooks", "Start"}, {"other", "Stop"}}).Draw(t, "keys")
		doc, err := edit.ParseJSON(text.String())
		if err != nil {
			t.Fatal(err)
		}
		if err := doc.Append(keys, `{"command":"td"}`); err != nil {
			t.Fatal(err)
		}
		if doc, err = edit.ParseJSON(doc.String()); err != nil || !doc.Get(keys...).Get(`#(command=="td")`).Exists() {
			t.Fatalf("not added: %v, %v", doc, err)
		}
		if doc.Remove(append(keys, "*"), ours); doc.String() != text.String() {
			t.Fatalf("got %q, want %q", doc, text.String())
		}
	})
}

func TestBlockAndTableComeOutAsTheyWentIn(t *testing.T) {
	for _, text := range []string{"", "\ufeff", "# a", "# a\n", "# a\n\n\n", "# a\r\n# b\r\n", "\ufeff# a\r\n# b"} {
		with, err := edit.SetBlock(text, "old\n")
		if err != nil {
			t.Fatal(err)
		}
		if with, _ = edit.SetBlock(with, "new\n"); strings.Contains(with, "old") || !strings.Contains(with, "new") {
			t.Errorf("block not replaced in %q", with)
		}
		if with, _ = edit.RemoveBlock(with); strings.TrimRight(with, "\r\n") != strings.TrimRight(text, "\r\n") {
			t.Errorf("block: got %q, want %q", with, text)
		}
		with, _ = edit.AddTable(text, "servers", "td", "a = 1\n")
		if without, err := edit.RemoveTable(with, "servers", "td"); with == text || without != text {
			t.Errorf("table: %q became %q, %v; want %q", with, without, err, text)
		}
	}
}

func TestRemoveTableKeepsWhatWasAddedAfterIt(t *testing.T) {
	text, _ := edit.AddTable("a = 1\n", "servers", "td", "b = 2\n")
	got, err := edit.RemoveTable(text+"\n[servers.td.env]\nC = '3'\n\n# mine\n[projects]\nd = 4\n", "servers", "td")
	if want := "a = 1\n\n# mine\n[projects]\nd = 4\n"; got != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}
