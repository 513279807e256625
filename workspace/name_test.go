package workspace

import "testing"

func TestNameFor(t *testing.T) {
	for title, want := range map[string]string{
		"Parse ISO-8601 dates!": "td-1-parse-iso-8601-dates",
		"../..":                 "td-1",
		"Größe ändern":          "td-1-größe-ändern",
		"Only whole words that fit in forty bytes a": "td-1-only-whole-words-that-fit-in-forty",
	} {
		if got := NameFor("td-1", title); got != want {
			t.Errorf("%q: got %q, want %q", title, got, want)
		}
	}
}
