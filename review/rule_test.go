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
	person := session.Actor{Kind: session.Terminal, Process: "20"}
	script := func(process session.Process) session.Actor {
		return session.Actor{Kind: session.Script, Process: process}
	}

	byAgent := []Party{{Session: "a", Line: "a", Actor: agent, Worktree: "w"}}
	byNamedAgent := []Party{{Session: "a", Line: "a", Forced: "worker", Actor: agent, Worktree: "w"}}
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
