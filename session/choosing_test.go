package session

import (
	"testing"
	"time"
)

func candidate(id ID, actor Actor, change ...func(*Candidate)) Candidate {
	c := Candidate{Session: Session{ID: id, Actor: actor, Worktree: "w", Branch: "main"}}
	for _, apply := range change {
		apply(&c)
	}
	return c
}

func stale(c *Candidate)     { c.Stale = true }
func cleared(c *Candidate)   { c.Cleared = true }
func named(c *Candidate)     { c.Forced = "ada" }
func elsewhere(c *Candidate) { c.Worktree = "other" }
func onTopic(c *Candidate)   { c.Branch = "topic" }
func recent(c *Candidate)    { c.LastSeen = time.Unix(100, 0) }

func TestChoose(t *testing.T) {
	me, beside, left := agent("a", "p"), agent("b", "p"), agent("c", "q")
	type among = []Candidate
	for _, c := range []struct {
		name       string
		caller     Caller
		candidates among
		want       ID
	}{
		{"its own", Caller{Actor: me}, among{candidate("x", left, stale, recent), candidate("y", me, stale)}, "y"},
		{"not its own in another worktree", Caller{Actor: me}, among{candidate("x", me, elsewhere)}, ""},
		{"not a live one in its process", Caller{Actor: me}, among{candidate("x", beside)}, ""},
		{"one cleared in its process", Caller{Actor: me}, among{candidate("x", beside, cleared, onTopic)}, "x"},
		{"not one cleared in another", Caller{Actor: me}, among{candidate("x", left, cleared)}, ""},
		{"the latest that was left", Caller{Actor: me},
			among{candidate("x", left, stale), candidate("y", beside, stale, recent)}, "y"},
		{"not one left on another branch", Caller{Actor: me}, among{candidate("x", left, stale, onTopic)}, ""},
		{"not one left by another kind", Caller{Actor: me}, among{candidate("x", Actor{Kind: Gemini}, stale)}, ""},
		{"not a closed terminal's", Caller{Actor: Actor{Kind: Terminal, Process: "1"}},
			among{candidate("x", Actor{Kind: Terminal, Process: "2"}, stale)}, ""},
		{"any unnamed script's", Caller{Actor: Actor{Kind: Script, Process: "1"}},
			among{candidate("x", Actor{Kind: Script})}, "x"},
		{"its name's, anywhere", Caller{Actor: me, Forced: "ada"},
			among{candidate("x", me), candidate("y", left, named, elsewhere)}, "y"},
		{"none but its name's", Caller{Actor: me, Forced: "bob"}, among{candidate("x", me)}, ""},
		{"not a name that its shell dropped", Caller{Actor: me}, among{candidate("x", me, named)}, ""},
		{"for a hook, the name last used", Caller{Actor: me, Attached: true},
			among{candidate("x", me), candidate("y", me, named, recent)}, "y"},
	} {
		c.caller.Worktree, c.caller.Branch = "w", "main"
		if got, ok := c.caller.Choose(c.candidates); got.ID != c.want || ok != (c.want != "") {
			t.Errorf("%s: got %q, %t; want %q", c.name, got.ID, ok, c.want)
		}
	}
}
