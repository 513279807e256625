package talk

import (
	"slices"
	"testing"

	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/todo"
)

func TestMissed(t *testing.T) {
	changed := journal.Entry{ID: "changed", Type: journal.Audit, News: true}
	comment := journal.Entry{ID: "comment", Type: journal.Comment, News: true}
	takeover := journal.Entry{ID: "takeover", Type: journal.Audit}
	submitted := func(missed ...journal.EntryID) journal.Entry {
		return journal.Entry{Type: journal.Submitted, Missed: missed}
	}
	cases := []struct {
		name     string
		timeline []journal.Entry
		want     []journal.EntryID
	}{
		{"not submitted", []journal.Entry{changed}, nil},
		{"told in time", []journal.Entry{changed, submitted()}, nil},
		{"not told in time", []journal.Entry{comment, submitted("comment")}, []journal.EntryID{"comment"}},
		{"changed in review", []journal.Entry{submitted(), comment, takeover, changed}, []journal.EntryID{"changed"}},
		{"submitted again since", []journal.Entry{submitted("comment"), changed, submitted()}, nil},
	}
	for _, c := range cases {
		if got := Missed(c.timeline); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}

func TestIsNews(t *testing.T) {
	working := todo.Claim{Session: "agent", Phase: todo.Working}
	handedOff := todo.Claim{Session: "agent", Phase: todo.HandedOff}
	approval := review.Verdict{Decision: review.Approved}
	for name, c := range map[string]struct {
		entry journal.Entry
		claim todo.Claim
		want  bool
	}{
		"another's comment":         {journal.Entry{Type: journal.Comment, Session: "lead"}, working, true},
		"the holder's own":          {journal.Entry{Type: journal.Comment, Session: "agent"}, working, false},
		"its own, after a handoff":  {journal.Entry{Type: journal.Comment, Session: "agent"}, handedOff, true},
		"a comment with no holder":  {journal.Entry{Type: journal.Comment, Session: "lead"}, todo.Claim{}, false},
		"an answer with no holder":  {journal.Entry{Type: journal.Answer, Session: "lead"}, todo.Claim{}, true},
		"another's progress":        {journal.Entry{Type: journal.Progress, Session: "lead"}, working, false},
		"an approval with a note":   {journal.Entry{Verdict: approval, Text: "Nice", Session: "lead"}, working, true},
		"an approval with no words": {journal.Entry{Verdict: approval, Session: "lead"}, working, false},
	} {
		if got := IsNews(&c.entry, c.claim); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}

func TestChanges(t *testing.T) {
	before := todo.Issue{Title: "Dates", Description: "Parse them", Acceptance: "ISO", Points: 1}
	after := todo.Issue{Title: "Dates", Acceptance: "ISO\nand RFC", Points: 2}
	want := []string{"removed the description", "changed the acceptance to: ISO\nand RFC"}
	if got := Changes(&before, &after); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
