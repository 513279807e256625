package talk

import (
	"testing"
	"time"

	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

func TestAHolderDiedOnlyIfItLeftWorkThatItKnewOf(t *testing.T) {
	const holder, other = session.ID("ses_holder"), session.ID("ses_other")
	lastSeen := time.Date(2027, 1, 31, 12, 0, 0, 0, time.UTC)
	before, after := lastSeen.Add(-time.Minute), lastSeen.Add(time.Minute)
	rejected := func(at time.Time) journal.Entry {
		verdict := review.Verdict{Decision: review.Rejected}
		return journal.Entry{Type: journal.Reviewed, Session: other, At: at, Verdict: verdict}
	}
	unblocked := func(by session.ID, at time.Time) journal.Entry {
		return journal.Entry{Type: journal.Unblocked, Session: by, At: at}
	}
	comment := journal.Entry{Type: journal.Comment, Session: other, At: after}

	cases := []struct {
		name     string
		phase    todo.Phase
		timeline []journal.Entry
		died     bool
	}{
		{"just started", todo.Started, nil, true},
		{"at work, and commented on since", todo.Working, []journal.Entry{comment}, true},
		{"handed off", todo.HandedOff, nil, false},
		{"sent ahead to a workspace", todo.Moved, nil, false},
		{"rejected after it had gone", todo.Working, []journal.Entry{rejected(after), comment}, false},
		{"seen after the rejection", todo.Working, []journal.Entry{rejected(before)}, true},
		{"gone before a second rejection", todo.Working, []journal.Entry{rejected(before), rejected(after)}, false},
		{"unblocked after it had gone", todo.Working, []journal.Entry{unblocked(other, after)}, false},
		{"seen after it was unblocked", todo.Working, []journal.Entry{unblocked(other, before)}, true},
		{"unblocked itself as its last act", todo.Working, []journal.Entry{unblocked(holder, lastSeen)}, true},
	}
	for _, c := range cases {
		departure := Departure{
			Claim: todo.Claim{Session: holder, Phase: c.phase}, LastSeen: lastSeen, Timeline: c.timeline,
		}
		if got := departure.Died(); got != c.died {
			t.Errorf("%s: died is %v, want %v", c.name, got, c.died)
		}
	}
}

func TestAHolderOfWhomNothingWasExpectedDidNotDie(t *testing.T) {
	claim := todo.Claim{Session: "ses_holder", Phase: todo.Working}
	for _, departure := range []Departure{{Claim: claim, Dismissed: true}, {Claim: claim, Imported: true}} {
		if departure.Died() || !departure.Excused() {
			t.Errorf("%+v: died is %v and excused is %v", departure, departure.Died(), departure.Excused())
		}
	}
}
