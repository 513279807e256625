package journal

import (
	"slices"
	"testing"

	"github.com/tandem/tandem/review"
)

func TestPointsBelongToTheirRound(t *testing.T) {
	submitted := Entry{Type: Submitted}
	point := func(text string) Entry { return Entry{Type: Comment, Text: text, Git: Snapshot{Commit: "c"}} }
	rejected := func(reason string) Entry {
		return Entry{Type: Reviewed, Text: reason, Verdict: review.Verdict{Decision: review.Rejected}}
	}
	approved := Entry{Type: Reviewed, Verdict: review.Verdict{Decision: review.Approved}}
	withdrawn := point("a:1: wrong")
	withdrawn.Dismissed = true

	for name, c := range map[string]struct {
		timeline []Entry
		want     []string
	}{
		"no verdict yet":       {[]Entry{submitted, point("a:1: x")}, nil},
		"before and after":     {[]Entry{submitted, point("a:1: x"), rejected("no"), point("b:2: y")}, []string{"no\n- a:1: x\n- b:2: y"}},
		"two rounds":           {[]Entry{submitted, rejected("no"), submitted, point("a:1: x"), rejected("still")}, []string{"no", "still\n- a:1: x"}},
		"let go by approval":   {[]Entry{submitted, point("a:1: nit"), approved, rejected("conflict")}, []string{"conflict"}},
		"dismissed":            {[]Entry{submitted, withdrawn, rejected("no")}, []string{"no"}},
		"only looks like one":  {[]Entry{submitted, {Type: Comment, Text: "a:1: x"}, rejected("no")}, []string{"no"}},
		"colons and two lines": {[]Entry{submitted, point("a:b:1: see c:2: x\ny"), rejected("no")}, []string{"no\n- a:b:1: see c:2: x\n  y"}},
	} {
		var got []string
		for _, round := range Rounds(c.timeline) {
			got = append(got, round.String())
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
