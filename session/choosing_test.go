package session

import (
	"reflect"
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

func TestCarry(t *testing.T) {
	for _, c := range []struct {
		name           string
		had, now, want Actor
	}{
		{"a shell that shows less", fork("a", "p", "z"), agent("a", ""), fork("a", "p", "z")},
		{"a hook that shows more", agent("", "p"), agent("a", "p"), agent("a", "p")},
		{"a restart keeps nothing of the old actor", fork("a", "p", "z"), agent("b", ""), agent("b", "")},
		{"an unnamed script has no process", Actor{Kind: Script}, Actor{Kind: Script, Process: "1"}, Actor{Kind: Script}},
	} {
		got := Caller{Actor: c.now}.Carry(Session{Actor: c.had, Branch: "main"})
		if got.Actor != c.want || got.Branch != "main" {
			t.Errorf("%s: got %+v on %q, want %+v", c.name, got.Actor, got.Branch, c.want)
		}
	}
}

func TestAHookAndASandboxedShellBeginTheSameSession(t *testing.T) {
	begin := func(actor Actor, taken ID) ID {
		return Caller{Actor: actor}.Begin(time.Time{}, func(id ID) bool { return id == taken }).ID
	}
	byHook := begin(agent("a", "p"), "")
	if byShell := begin(agent("a", ""), ""); byShell != byHook {
		t.Errorf("the hook got %s, and the shell %s", byHook, byShell)
	}
	if begin(agent("b", "p"), "") == byHook || begin(agent("a", "p"), byHook) == byHook {
		t.Errorf("%s was given out twice", byHook)
	}
}

func TestASuccessorStaysInTheLine(t *testing.T) {
	old := Session{ID: "ses_2", Line: "ses_1", Label: "parser", Branch: "main", HandedOn: true}
	next := Caller{Branch: "topic"}.Succeed(old, time.Time{}, func(ID) bool { return false })
	want := Session{ID: next.ID, Line: "ses_1", Previous: "ses_2", Label: "parser", Branch: "topic"}
	if next.ID == old.ID || !reflect.DeepEqual(next, want) {
		t.Errorf("got %+v", next)
	}
}

func agent(conversation string, process Process) Actor {
	return Actor{Kind: Codex, Conversation: conversation, Process: process}
}

func fork(conversation string, process Process, origin string) Actor {
	return Actor{Kind: Codex, Conversation: conversation, Process: process, Origin: origin}
}
