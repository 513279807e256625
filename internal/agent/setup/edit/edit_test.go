package edit_test

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"

	"github.com/tandem/tandem/internal/agent/setup/edit"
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
			doc.Remove([]string{"hooks", "*"}, ours)
			if doc.String() != test.before {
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
		doc, err = edit.ParseJSON(doc.String())
		if err != nil || !doc.Get(keys...).Get(`#(command=="td")`).Exists() {
			t.Fatalf("not added: %v, %v", doc, err)
		}
		doc.Remove(append(keys, "*"), ours)
		if doc.String() != text.String() {
			t.Fatalf("got %q, want %q", doc, text.String())
		}
	})
}

func TestBlockAndTableComeOutAsTheyWentIn(t *testing.T) {
	block, table := edit.Block{Own: "old\nnew"}, edit.Table{Parent: "servers", Name: "td"}
	for _, text := range []string{"", "\ufeff", "# a", "# a\n", "# a\n\n\n", "# a\r\n# b\r\n", "\ufeff# a\r\n# b"} {
		with, err := block.Set(text, "old\n")
		if err != nil {
			t.Fatal(err)
		}
		with, _ = block.Set(with, "new\n")
		if strings.Contains(with, "old") || !strings.Contains(with, "new") {
			t.Errorf("block not replaced in %q", with)
		}
		with, _ = block.Remove(with)
		if strings.TrimRight(with, "\r\n") != strings.TrimRight(text, "\r\n") {
			t.Errorf("block: got %q, want %q", with, text)
		}
		with, _ = table.Add(text, "a = 1\n")
		withMore, err := table.AddSetting(with, "b", "2")
		if less := table.RemoveSetting(withMore, "b", "2"); err != nil || withMore == with || less != with {
			t.Errorf("setting: %q became %q, %v; want %q", withMore, less, err, with)
		}
		if without, err := table.Remove(with); with == text || without != text {
			t.Errorf("table: %q became %q, %v; want %q", with, without, err, text)
		}
	}
}

func TestRemoveTableKeepsWhatWasAddedAfterIt(t *testing.T) {
	table := edit.Table{Parent: "servers", Name: "td"}
	text, _ := table.Add("a = 1\n", "b = 2\n")
	got, err := table.Remove(text + "\n[servers.td.env]\nC = '3'\n\n# mine\n[projects]\nd = 4\n")
	if want := "a = 1\n\n# mine\n[projects]\nd = 4\n"; got != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}
