package todo

import (
	"testing"

	"github.com/tandem/tandem/session"
)

func TestWhoMayTakeAnIssue(t *testing.T) {
	const here, there, main = "here", "there", session.MainWorktree
	myAgent := session.Actor{Kind: session.Codex, Conversation: "mine"}
	otherAgent := session.Actor{Kind: session.Codex, Conversation: "other"}
	script := session.Actor{Kind: session.Script}
	claim := func(in session.Worktree, phase Phase) Claim {
		return Claim{Session: "holder", Worktree: in, Phase: phase}
	}
	holder := func(actor session.Actor, in session.Worktree) session.Session {
		return session.Session{ID: "holder", Actor: actor, Worktree: in}
	}
	for _, c := range []struct {
		name      string
		claim     Claim
		workspace session.Worktree
		// The taker is myAgent in the worktree "here", unless the case gives another.
		taker   Taker
		want    Access
		allowed bool
	}{
		{name: "nobody holds it", allowed: true},
		{name: "its own", claim: Claim{Session: "me", Worktree: here}, taker: Taker{HolderLive: true}, allowed: true},
		{name: "a live holder's", claim: claim(there, Working),
			taker: Taker{Holder: holder(otherAgent, there), HolderLive: true}, want: Access{Protected: true}},
		{name: "a stale holder's", claim: claim(there, Working),
			taker: Taker{Holder: holder(otherAgent, there)}, allowed: true},

		{name: "reserved for another workspace", workspace: there,
			taker: Taker{WorkspaceExists: true}, want: Access{Reserved: true}},
		{name: "reserved for this one", workspace: here, taker: Taker{WorkspaceExists: true}, allowed: true},
		{name: "reserved for one that is gone", workspace: there, allowed: true},
		{name: "sent ahead to another workspace by a holder now stale", claim: claim(there, Moved), workspace: there,
			taker: Taker{WorkspaceExists: true}, want: Access{Reserved: true}},
		{name: "sent ahead by the taker itself", claim: Claim{Session: "me", Worktree: there, Phase: Moved},
			workspace: there, taker: Taker{WorkspaceExists: true}, allowed: true},
		{name: "begun in another workspace by a holder now stale", claim: claim(there, Working), workspace: there,
			taker: Taker{WorkspaceExists: true}, allowed: true},
		{name: "sent ahead to this workspace", claim: claim(here, Moved), workspace: here,
			taker: Taker{Holder: holder(otherAgent, main), HolderLive: true, WorkspaceExists: true},
			want:  Access{Protected: true, Passes: true}, allowed: true},

		{name: "left in the main worktree by the same agent", claim: claim(main, Working),
			taker: Taker{Holder: holder(myAgent, main), HolderLive: true},
			want:  Access{Protected: true, LeftInMain: true}},
		{name: "held there by another agent", claim: claim(main, Working),
			taker: Taker{Holder: holder(otherAgent, main), HolderLive: true}, want: Access{Protected: true}},
		{name: "left in a linked worktree by the same agent", claim: claim(there, Working),
			taker: Taker{Holder: holder(myAgent, there), HolderLive: true}, want: Access{Protected: true}},
		{name: "held in the main worktree by a script, and wanted by one", claim: claim(main, Working),
			taker: Taker{
				Session: session.Session{ID: "me", Actor: script, Worktree: here},
				Holder:  holder(script, main), HolderLive: true,
			},
			want: Access{Protected: true}},
	} {
		if c.taker.Session.ID == "" {
			c.taker.Session = session.Session{ID: "me", Actor: myAgent, Worktree: here}
		}
		issue := Issue{ID: "td-1", Status: InProgress, Claim: c.claim, Workspace: c.workspace}
		got := issue.AccessFor(c.taker)
		if got != c.want || got.Allowed() != c.allowed {
			t.Errorf("%s: got %+v, allowed %t; want %+v, %t", c.name, got, got.Allowed(), c.want, c.allowed)
		}
	}
}

func TestPassesTo(t *testing.T) {
	in := func(worktree session.Worktree, kind session.Kind, process session.Process) session.Session {
		return session.Session{Worktree: worktree, Actor: session.Actor{Kind: kind, Process: process}}
	}
	agent, other := in("here", session.Codex, "1"), in("here", session.Codex, "2")
	person, otherPerson := in("here", session.Terminal, "3"), in("here", session.Terminal, "4")
	agentElsewhere := in("there", session.Codex, "1")
	namedElsewhere := agentElsewhere
	namedElsewhere.Forced = "parser"
	for _, c := range []struct {
		name          string
		status        Status
		phase         Phase
		holder, taker session.Session
		focus         Focus
		want          bool
	}{
		{"work under way", InProgress, Working, other, agent, Focus{}, false},
		{"sent ahead", InProgress, Moved, other, agent, Focus{}, true},
		{"sent ahead to another worktree", InProgress, Moved, other, agentElsewhere, Focus{}, false},
		{"sent ahead, and then blocked", Blocked, Moved, other, agent, Focus{}, false},
		{"a handoff that was offered", InProgress, HandedOff, other, agent, Focus{Issue: "td-1", Offered: true}, true},
		{"a handoff that was only focused on", InProgress, HandedOff, other, agent, Focus{Issue: "td-1"}, false},
		{"another's handoff was offered", InProgress, HandedOff, other, agent, Focus{Issue: "td-2", Offered: true}, false},
		{"started by a person, for an agent", InProgress, Started, person, agent, Focus{}, true},
		{"started by a person, who works on it", InProgress, Working, person, agent, Focus{}, false},
		{"started by a person, and wanted by another", InProgress, Started, person, otherPerson, Focus{}, false},
		{"started by another agent", InProgress, Started, other, agent, Focus{}, false},
		{"its holder has come to the code", InProgress, Working, agentElsewhere, agent, Focus{}, true},
		{"another agent has come to the code", InProgress, Working, agentElsewhere, other, Focus{}, false},
		{"its holder has come under another name", InProgress, Working, namedElsewhere, agent, Focus{}, false},
		{"the same agent's other session in this worktree", InProgress, Working, agent, agent, Focus{}, false},
	} {
		issue := Issue{ID: "td-1", Status: c.status, Claim: Claim{Session: "holder", Worktree: "here", Phase: c.phase}}
		if got := issue.PassesTo(c.taker, c.holder, c.focus); got != c.want {
			t.Errorf("%s: got %t", c.name, got)
		}
	}
}
