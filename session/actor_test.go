package session

import "testing"

func TestWhetherTwoActorsAreOne(t *testing.T) {
	for _, c := range []struct {
		name                       string
		a, b                       Actor
		is, related, sharesProcess bool
	}{
		{"a conversation, resumed in another process", agent("a", "p"), agent("a", "q"), true, true, false},
		{"two conversations in one process", agent("a", "p"), agent("b", "p"), false, false, true},
		{"one process, seen once with no conversation", agent("a", "p"), agent("", "p"), true, true, true},
		{"two processes, with no conversation", agent("", "p"), agent("", "q"), false, false, false},
		{"one shows only a process, and one only a conversation", agent("", "p"), agent("a", ""), false, false, false},
		{"one shows a process, and one nothing", agent("", "p"), agent("", ""), false, false, false},
		{"one shows a conversation, and one nothing", agent("a", ""), agent("", ""), false, false, false},
		{"neither shows anything", agent("", ""), agent("", ""), true, true, false},
		{"two kinds", agent("a", "p"), Actor{Kind: Gemini, Conversation: "a", Process: "p"}, false, false, false},
		{"a fork and its parent", fork("b", "q", "a"), agent("a", "p"), false, true, false},
		{"two forks of one parent", fork("b", "q", "a"), fork("c", "r", "a"), false, true, false},
		{"forks of two parents", fork("b", "q", "a"), fork("c", "r", "z"), false, false, false},
	} {
		want := [3]bool{c.is, c.related, c.sharesProcess}
		forth := [3]bool{c.a.Is(c.b), c.a.Related(c.b), c.a.SharesProcess(c.b)}
		back := [3]bool{c.b.Is(c.a), c.b.Related(c.a), c.b.SharesProcess(c.a)}
		if forth != want || back != want {
			t.Errorf("%s: Is, Related and SharesProcess gave %v, and reversed %v; want %v", c.name, forth, back, want)
		}
	}
}

func agent(conversation string, process Process) Actor {
	return Actor{Kind: Codex, Conversation: conversation, Process: process}
}

func fork(conversation string, process Process, origin string) Actor {
	return Actor{Kind: Codex, Conversation: conversation, Process: process, Origin: origin}
}
