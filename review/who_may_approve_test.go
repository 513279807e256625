package review

import (
	"testing"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/session"
)

func TestJudge(t *testing.T) {
	agent := session.Actor{Kind: session.ClaudeCode, Conversation: "one", Process: "10"}
	cleared := session.Actor{Kind: session.ClaudeCode, Conversation: "two", Process: "10"}
	restarted := session.Actor{Kind: session.ClaudeCode, Conversation: "two", Process: "11"}
	fork := func(conversation, origin string) session.Actor {
		return session.Actor{Kind: session.ClaudeCode, Conversation: conversation, Origin: origin}
	}
	unidentified := session.Actor{Kind: session.ClaudeCode}
	person := session.Actor{Kind: session.Terminal, Process: "20"}
	script := func(process session.Process) session.Actor {
		return session.Actor{Kind: session.Script, Process: process}
	}

	byAgent := []Party{{Session: "a", Line: "a", Actor: agent, Worktree: "w"}}
	byNamedAgent := []Party{{Session: "a", Line: "a", Forced: "worker", Actor: agent, Worktree: "w"}}
	byFork := []Party{{Session: "a", Line: "a", Actor: fork("two", "one"), Worktree: "w"}}
	byPerson := []Party{{Session: "a", Line: "a", Actor: person, Worktree: "w"}}
	byScript := []Party{{Session: "a", Line: "a", Forced: "worker", Actor: script("30"), Worktree: "w"}}

	for _, c := range []struct {
		name         string
		implementers []Party
		approver     Party
		want         Independence
		// tightest is the tightest policy that allows it, if any does.
		tightest Policy
	}{
		{"its session, after a restart", byAgent, Party{Session: "a", Line: "a", Actor: restarted}, "", ""},
		{"its successor", byAgent, Party{Session: "b", Line: "a", Actor: agent, Worktree: "w"}, "", ""},
		{"itself in another worktree", byAgent, Party{Session: "b", Line: "b", Actor: agent, Worktree: "."}, "", ""},
		{"itself under a name", byAgent, Party{Session: "b", Line: "b", Forced: "x", Actor: agent}, Declared, Default},
		{"itself, having lost its name", byNamedAgent, Party{Session: "b", Line: "b", Actor: agent}, "", ""},
		{"another under its name", byNamedAgent, Party{Session: "b", Line: "a", Forced: "worker", Actor: restarted}, "", ""},
		{"a new conversation in its process", byAgent, Party{Session: "b", Line: "b", Actor: cleared}, FreshContext, Default},
		{"a restart that succeeded it", byAgent, Party{Session: "b", Line: "a", Actor: restarted}, FreshContext, Default},
		{"another agent", byAgent, Party{Session: "b", Line: "b", Actor: restarted}, Independent, Strict},
		{"its fork", byAgent, Party{Session: "b", Line: "b", Actor: fork("two", "one")}, "", ""},
		{"its fork, named", byAgent, Party{Session: "b", Forced: "x", Actor: fork("two", "one")}, Declared, Default},
		{"its parent", byFork, Party{Session: "b", Line: "b", Actor: agent}, "", ""},
		{"its parent's other fork", byFork, Party{Session: "b", Line: "b", Actor: fork("three", "one")}, "", ""},
		{"an unnamed parent's fork", byAgent, Party{Session: "b", Line: "b", Actor: fork("two", "two")}, Declared, Default},
		{"such a fork that succeeded it", byAgent, Party{Session: "b", Line: "a", Actor: fork("two", "two")}, "", ""},
		{"its kind, and no more known", byAgent, Party{Session: "b", Line: "b", Actor: unidentified}, "", ""},
		{"a script", byAgent, Party{Session: "b", Line: "b", Actor: script("30")}, Independent, Strict},
		{"a person", byAgent, Party{Session: "b", Line: "b", Actor: person}, Independent, Human},
		{"the same terminal", byPerson, Party{Session: "b", Line: "a", Actor: person, Worktree: "w"}, "", ""},
		{"the same terminal elsewhere", byPerson, Party{Session: "b", Line: "b", Actor: person, Worktree: "."}, Declared, Default},
		{"the same script renamed", byScript, Party{Session: "b", Line: "b", Forced: "x", Actor: script("30")}, Declared, Default},
		{"another named script", byScript, Party{Session: "b", Line: "b", Forced: "x", Actor: script("31")}, Independent, Strict},
		{"the closest of several", append(byPerson, byAgent...), Party{Session: "b", Line: "b", Actor: cleared}, FreshContext, Default},
	} {
		for _, policy := range []Policy{Default, Strict, Human} {
			allowed := c.tightest != "" && !c.tightest.Looser(policy)
			got, err := policy.Judge(c.approver, c.implementers)
			if allowed && (err != nil || got != c.want) || !allowed && !fault.Is(err, fault.CannotSelfApprove) {
				t.Errorf("%s, under %s: got %q, %v; want allowed=%t as %q", c.name, policy, got, err, allowed, c.want)
			}
		}
	}
}

func TestIsWorkerOn(t *testing.T) {
	agent := session.Actor{Kind: session.Codex, Conversation: "one", Process: "10"}
	cleared := session.Actor{Kind: session.Codex, Conversation: "two", Process: "10"}
	stranger := session.Actor{Kind: session.Codex, Conversation: "two", Process: "11"}
	person := session.Actor{Kind: session.Terminal, Process: "20"}
	script := session.Actor{Kind: session.Script}
	implementers := []Party{
		{Session: "a", Line: "a", Actor: agent},
		{Session: "p", Line: "p", Actor: person},
		{Session: "s", Line: "s", Actor: script},
		{Session: "n", Line: "n", Actor: script, Forced: "worker"},
	}
	for _, c := range []struct {
		name string
		who  Party
		want bool
	}{
		{"the agent", implementers[0], true},
		{"the agent under a name", Party{Session: "b", Forced: "x", Actor: agent}, true},
		{"the agent after a /clear", Party{Session: "b", Actor: cleared}, true},
		{"its restart", Party{Session: "b", Line: "a", Actor: stranger}, true},
		{"another agent", Party{Session: "b", Actor: stranger}, false},
		{"the person", implementers[1], false},
		{"the unnamed script", implementers[2], false},
		{"the named script", implementers[3], true},
		{"a script of another name", Party{Session: "b", Forced: "lead", Actor: script}, false},
	} {
		if got := c.who.IsWorkerOn(implementers); got != c.want {
			t.Errorf("%s: got %t", c.name, got)
		}
	}
}
