package conversation

import (
	"testing"

	"github.com/tandem/tandem/session"
)

func TestAmbiguous(t *testing.T) {
	running := func(actor session.Actor) session.Candidate {
		return session.Candidate{Session: session.Session{Actor: actor}}
	}
	me, beside := running(agent("a", "p")), running(agent("b", "p"))
	for _, c := range []struct {
		name    string
		guessed bool
		other   session.Candidate
		want    bool
	}{
		{"a guess between two live conversations", true, beside, true},
		{"a call that named its own", false, beside, false},
		{"the other has ended", true, session.Candidate{Session: beside.Session, Stale: true}, false},
		{"the other was cleared", true, session.Candidate{Session: beside.Session, Cleared: true}, false},
		{"the other is in another process", true, running(agent("b", "q")), false},
	} {
		caller := Caller{Caller: session.Caller{Actor: me.Actor}, guessed: c.guessed}
		if got := caller.Ambiguous([]session.Candidate{me, c.other}); got != c.want {
			t.Errorf("%s: got %t", c.name, got)
		}
	}
}
