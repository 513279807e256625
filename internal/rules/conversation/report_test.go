package conversation

import (
	"slices"
	"testing"

	"github.com/tandem/tandem/session"
)

// machine is the notes that calls have left, and the processes that have ended.
type machine struct {
	notes  map[string]Conversation
	latest map[session.Process]string
	gone   []session.Process
}

func (m *machine) recall(a session.Actor) Conversation {
	if a.Conversation == "" {
		return m.notes[m.latest[a.Process]]
	}
	return m.notes[a.Conversation]
}

func (m *machine) pulseOf(p session.Process) session.Pulse {
	switch {
	case p == "":
		return session.PulseUnknown
	case slices.Contains(m.gone, p):
		return session.PulseGone
	default:
		return session.PulseRunning
	}
}

// replay makes the calls in order, and returns the last one's caller.
func replay(calls []Report, gone ...session.Process) (*machine, Caller) {
	m := &machine{notes: map[string]Conversation{}, latest: map[session.Process]string{}}
	var caller Caller
	for i, call := range calls {
		if i == len(calls)-1 {
			m.gone = gone
		}
		var changed []Conversation
		caller, changed = call.Identify(m.recall, m.pulseOf)
		for _, c := range changed {
			if c.Actor.Conversation == "" {
				continue
			}
			m.notes[c.Actor.Conversation] = c
			if c.PartOf == "" {
				m.latest[c.Actor.Process] = c.Actor.Conversation
			}
		}
	}
	return m, caller
}

func agent(conversation string, process session.Process) session.Actor {
	return session.Actor{Kind: session.Codex, Conversation: conversation, Process: process}
}

func fork(conversation string, process session.Process, origin string) session.Actor {
	return session.Actor{Kind: session.Codex, Conversation: conversation, Process: process, Origin: origin}
}

func hook(actor session.Actor, milestone session.Milestone) Report {
	return Report{Actor: actor, FromHook: true, Milestone: milestone}
}

func shell(actor session.Actor) Report { return Report{Actor: actor} }

// inServer is the start of a conversation in a server that was started under the name "first".
func inServer(conversation string, milestone session.Milestone, terminals map[session.Process]string) Report {
	report := hook(agent(conversation, ""), milestone)
	report.Forced, report.Server, report.ServerForced, report.Terminals = "first", "server", "first", terminals
	return report
}

func TestWhichActorCalls(t *testing.T) {
	began := hook(agent("a", "p"), session.Began)
	anonymous := func(r Report) Report {
		r.ShellsAnonymous = true
		return r
	}
	for _, c := range []struct {
		name    string
		calls   []Report
		gone    session.Process
		want    session.Actor
		guessed bool
	}{
		{name: "a sandboxed shell has its hook's process",
			calls: []Report{began, shell(agent("a", ""))}, want: agent("a", "p")},
		{name: "a sandbox's own name for the process is not believed",
			calls: []Report{began, shell(agent("a", "other"))}, want: agent("a", "p")},
		{name: "a resumption moves to its new process",
			calls: []Report{began, hook(agent("a", "q"), session.Began)}, want: agent("a", "q")},
		{name: "a process that is gone is not the caller's",
			calls: []Report{began, shell(agent("a", ""))}, gone: "p", want: agent("a", "")},
		{name: "a shell with no id is its process's latest conversation",
			calls: []Report{began, shell(agent("", "p"))}, want: agent("a", "p"), guessed: true},
		{name: "an MCP server follows a /clear",
			calls: []Report{began, hook(agent("b", "p"), session.BeganAfterClear), {Actor: agent("a", "p"), Outdated: true}},
			want:  agent("b", "p"), guessed: true},
		{name: "a second conversation in a process is itself",
			calls: []Report{began, shell(agent("b", "p"))}, want: agent("b", "p")},
		{name: "unless the shells of the two cannot be told apart",
			calls: []Report{began, anonymous(hook(agent("b", "p"), session.Began))}, want: agent("a", "p")},
		{name: "though after a /clear they need not be",
			calls: []Report{began, anonymous(hook(agent("b", "p"), session.BeganAfterClear))}, want: agent("b", "p")},
		{name: "a sub-agent that once named its parent",
			calls: []Report{began, {Actor: agent("a", ""), SubAgent: "child"}, shell(agent("child", ""))},
			want:  agent("a", "p")},
		{name: "a sub-agent that nothing ties to its parent",
			calls: []Report{began, {Actor: agent("child", "p"), SubAgentsAnonymous: true}},
			want:  agent("a", "p"), guessed: true},

		{name: "a fork's shell knows its parent",
			calls: []Report{hook(fork("b", "q", "a"), session.Began), shell(agent("b", ""))}, want: fork("b", "q", "a")},
		{name: "a resumed fork is still one",
			calls: []Report{hook(fork("b", "q", "a"), session.Began), hook(agent("b", "r"), session.Began)}, want: fork("b", "r", "a")},
		{name: "a fork of a fork",
			calls: []Report{hook(fork("b", "q", "a"), session.Began), hook(fork("c", "r", "b"), session.Began)}, want: fork("c", "r", "a")},
		{name: "a fork of a sub-agent",
			calls: []Report{{Actor: agent("a", ""), SubAgent: "child"}, hook(fork("b", "q", "child"), session.Began)},
			want:  fork("b", "q", "a")},
		{name: "a fork inside a process is of that process's conversation",
			calls: []Report{began, hook(fork("b", "p", "b"), session.Began)}, want: fork("b", "p", "a")},
		{name: "a fork of an unnamed parent",
			calls: []Report{began, hook(fork("b", "q", "b"), session.Began)}, want: fork("b", "q", "b")},
		{name: "a fork by its command line",
			calls: []Report{{Actor: agent("b", "q"), StartedAsFork: true, StartedFrom: "a"}}, want: fork("b", "q", "a")},
		{name: "a later conversation of that process is none",
			calls: []Report{began, {Actor: agent("b", "p"), StartedAsFork: true, StartedFrom: "z"}}, want: agent("b", "p")},
	} {
		_, got := replay(c.calls, c.gone)
		if got.Actor != c.want || got.guessed != c.guessed {
			t.Errorf("%s: got %+v, guessed %t; want %+v, %t", c.name, got.Actor, got.guessed, c.want, c.guessed)
		}
	}
}

func TestWhichNameACallGoesBy(t *testing.T) {
	one := map[session.Process]string{"t1": "first"}
	two := map[session.Process]string{"t1": "first", "t2": "second"}
	command := func(conversation, name string) Report { return Report{Actor: agent(conversation, ""), Forced: name} }
	for _, c := range []struct {
		name  string
		calls []Report
		want  string
	}{
		{"the only terminal's", []Report{inServer("a", session.Began, one), command("a", "first")}, "first"},
		{"the new terminal's",
			[]Report{inServer("a", session.Began, one), inServer("b", session.Began, two), command("b", "first")}, "second"},
		{"after a /clear, the used terminal's",
			[]Report{inServer("a", session.Began, one), inServer("b", session.BeganAfterClear, two), command("b", "first")}, "first"},
		{"none, if it could be either terminal", []Report{inServer("a", session.Began, two), command("a", "first")}, ""},
		{"one given for the command", []Report{inServer("a", session.Began, one), command("a", "helper")}, "helper"},
		{"the hook's, for a server that was not passed it",
			[]Report{{Actor: agent("a", "p"), FromHook: true, Forced: "ada"}, {Actor: agent("a", "p"), FromMCP: true}}, "ada"},
		{"none, for a shell that dropped it",
			[]Report{{Actor: agent("a", "p"), FromHook: true, Forced: "ada"}, command("a", "")}, ""},
	} {
		if _, got := replay(c.calls); got.Forced != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got.Forced, c.want)
		}
	}
}

func TestWhetherAConversationRuns(t *testing.T) {
	began, ended := hook(agent("a", "p"), session.Began), hook(agent("a", "p"), session.Ended)
	terminal := map[session.Process]string{"t1": ""}
	for _, c := range []struct {
		name    string
		calls   []Report
		gone    session.Process
		want    session.Pulse
		cleared bool
	}{
		{name: "begun", calls: []Report{began}, want: session.PulseRunning},
		{name: "killed", calls: []Report{began}, gone: "p", want: session.PulseGone},
		{name: "ended", calls: []Report{began, ended}, want: session.PulseGone},
		{name: "heard from after its end", calls: []Report{began, ended, shell(agent("a", ""))}, want: session.PulseRunning},
		{name: "ended where it ran before", calls: []Report{began, hook(agent("a", "q"), session.Began), ended}, want: session.PulseRunning},
		{name: "beside another", calls: []Report{began, hook(agent("b", "p"), session.Began)}, want: session.PulseRunning},
		{name: "cleared, by the old conversation's word",
			calls: []Report{began, hook(agent("a", "p"), session.EndedByClear)}, want: session.PulseRunning, cleared: true},
		{name: "cleared, by the new one's",
			calls: []Report{began, ended, hook(agent("b", "p"), session.BeganAfterClear)}, want: session.PulseRunning, cleared: true},
		{name: "cleared, where no process is seen",
			calls: []Report{hook(agent("a", ""), session.EndedByClear)}, want: session.PulseGone, cleared: true},
		{name: "sandboxed, with no hook", calls: []Report{shell(agent("a", ""))}, want: session.PulseUnknown},
		{name: "its launcher has gone", calls: []Report{{Actor: agent("a", ""), Launcher: "l"}}, gone: "l", want: session.PulseGone},
		{name: "it outlived its launcher",
			calls: []Report{{Actor: agent("a", "p"), Launcher: "l"}}, gone: "l", want: session.PulseRunning},
		{name: "its terminal has closed", calls: []Report{inServer("a", session.Began, terminal)}, gone: "t1", want: session.PulseGone},
		{name: "in a server, with hooks", calls: []Report{inServer("a", session.Began, nil)}, want: session.PulseRunning},
		{name: "in a server, with none", calls: []Report{{Actor: agent("a", ""), Server: "server"}}, want: session.PulseUnknown},
	} {
		m, _ := replay(c.calls)
		m.gone = []session.Process{c.gone}
		got := m.notes["a"]
		if pulse := got.Pulse(m.pulseOf); pulse != c.want || got.Cleared != c.cleared {
			t.Errorf("%s: pulse %d, cleared %t; want %d, %t", c.name, pulse, got.Cleared, c.want, c.cleared)
		}
	}
}
