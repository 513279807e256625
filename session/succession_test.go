package session

import (
	"reflect"
	"testing"
	"time"
)

func TestRestartedAndSwitched(t *testing.T) {
	for _, c := range []struct {
		name                string
		had                 Session
		now                 Caller
		restarted, switched bool
	}{
		{"no change", Session{Actor: agent("a", "p"), Branch: "x"}, Caller{Actor: agent("a", "p"), Branch: "x"}, false, false},
		{"another run", Session{Actor: agent("a", "p")}, Caller{Actor: agent("b", "q")}, true, false},
		{"a resumption", Session{Actor: agent("a", "p")}, Caller{Actor: agent("a", "q")}, false, false},
		{"a /clear", Session{Actor: agent("a", "p")}, Caller{Actor: agent("b", "p")}, false, false},
		{"another script", Session{Actor: Actor{Kind: Script}}, Caller{Actor: Actor{Kind: Script, Process: "1"}}, false, false},
		{"another branch", Session{Branch: "x"}, Caller{Branch: "y"}, false, true},
		{"HEAD was detached", Session{Branch: "x"}, Caller{}, false, false},
		{"HEAD was attached", Session{}, Caller{Branch: "y"}, false, false},
		{"a name, in another run and on another branch",
			Session{Actor: agent("a", "p"), Branch: "x", Forced: "parser"},
			Caller{Actor: agent("b", "q"), Branch: "y"}, false, false},
	} {
		if c.now.Restarted(c.had) != c.restarted || c.now.Switched(c.had) != c.switched {
			t.Errorf("%s: restarted %t, switched %t", c.name, c.now.Restarted(c.had), c.now.Switched(c.had))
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
