package engine

import (
	"context"

	"github.com/tandem/tandem/internal/agent/caller"
	"github.com/tandem/tandem/internal/rules/conversation"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
)

// caller says who is calling, and from which branch.
func (p *Project) caller(ctx context.Context) (conversation.Caller, error) {
	who, err := p.Identified()
	if err != nil {
		return who, err
	}
	who.Worktree = p.CurrentWorktree()
	who.Branch, err = p.branch(ctx)
	return who, err
}

// identify works out who is calling, from what this process can see of its agent and
// what the agent's earlier calls saw. It stores what it learnt for the agent's later calls.
func (p *Project) identify() (conversation.Caller, error) {
	report := caller.Detect(p.Options.Env, p.Options.Agent)
	if err := text.Check("TD_SESSION_ID", report.Forced); err != nil {
		return conversation.Caller{}, err
	}
	report.FromHook = p.Options.Source == journal.FromHook
	report.FromMCP = p.Options.Source == journal.FromMCP
	report.Outdated = report.FromMCP && p.Options.Agent.Conversation == ""
	report.Milestone = p.Options.Milestone
	if report.Server != "" && report.Milestone != "" {
		report.Terminals = caller.Terminals(report.Actor.Kind, p.Dir)
	}

	who, conversations := report.Identify(p.recallOnThisMachine, p.PulseOf)
	if !p.Visiting {
		for _, changed := range conversations {
			p.Store.SaveConversation(changed)
		}
	}
	return who, nil
}

// PulseOf says whether a process still runs. A sandbox cannot see other processes,
// so whoever does see that one has ended marks it as gone in the store.
func (p *Project) PulseOf(process session.Process) session.Pulse {
	if process == "" {
		return session.PulseUnknown
	}
	pulse := caller.PulseOf(process)
	if pulse == session.PulseGone {
		p.Store.MarkGone(process)
	}
	if pulse == session.PulseUnknown && p.Store.MarkedGone(process) {
		return session.PulseGone
	}
	return pulse
}

// conversationOf is what is known of a session's actor. For a terminal or a script,
// or if the notes under run/ were lost, that is only what the session itself has.
func (p *Project) conversationOf(s session.Session) conversation.Conversation {
	identifiable := s.Actor.Conversation != "" || s.Actor.Process != ""
	if s.Actor.Kind.IsAgent() && identifiable {
		known := p.Store.Conversation(s.Actor)
		if known.Actor.Kind != "" && known.PartOf == "" {
			return known
		}
	}
	return conversation.Conversation{Actor: s.Actor}
}
