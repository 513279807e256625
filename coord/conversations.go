package coord

import (
	"context"

	"github.com/tandem/tandem/internal/caller"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
)

// caller says who is calling, and from which branch.
func (p *Project) caller(ctx context.Context) (session.Caller, error) {
	who, err := p.identified()
	if err != nil {
		return who, err
	}
	who.Worktree = p.here()
	who.Branch, err = p.branch(ctx)
	return who, err
}

// identify joins what this process can see of its agent to what the agent's other
// calls saw, and leaves the result for the calls to come.
func (p *Project) identify() (session.Caller, error) {
	report := caller.Detect(p.opts.Env, p.opts.Agent)
	if err := text.Check("TD_SESSION_ID", report.Forced); err != nil {
		return session.Caller{}, err
	}
	report.FromHook = p.opts.Source == journal.FromHook
	report.FromMCP = p.opts.Source == journal.FromMCP
	report.Outdated = report.FromMCP && p.opts.Agent.Conversation == ""
	report.Milestone = p.opts.Milestone
	if report.Server != "" && report.Milestone != "" {
		report.Terminals = caller.Terminals(report.Actor.Kind, p.dir)
	}

	who, conversations := report.Identify(p.store.Conversation, p.pulseOf)
	if !p.visiting {
		for _, conversation := range conversations {
			p.store.SaveConversation(conversation)
		}
	}
	return who, nil
}

// pulseOf says whether a process still runs. A sandbox cannot see other processes,
// so whoever does see that one has ended leaves word of it in the store.
func (p *Project) pulseOf(process session.Process) session.Pulse {
	if process == "" {
		return session.PulseUnknown
	}
	pulse := caller.PulseOf(process)
	if pulse == session.PulseGone {
		p.store.MarkGone(process)
	}
	if pulse == session.PulseUnknown && p.store.MarkedGone(process) {
		return session.PulseGone
	}
	return pulse
}

// conversationOf is what is known of a session's actor. For a terminal or a script,
// or if the notes under run/ were lost, that is only what the session itself has.
func (p *Project) conversationOf(s session.Session) session.Conversation {
	identifiable := s.Actor.Conversation != "" || s.Actor.Process != ""
	if s.Actor.Kind.IsAgent() && identifiable {
		known := p.store.Conversation(s.Actor)
		if known.Actor.Kind != "" && known.PartOf == "" {
			return known
		}
	}
	return session.Conversation{Actor: s.Actor}
}

// Tie ties the sessions of an agent, which this process is about to start and wait for, to that
// run. They go stale when it is over, even if they have a forced name or no hook reports their end.
//
// The variable, as NAME=value, belongs in the agent's environment. Call end once the agent has
// exited. It speaks for this whole process, so for every agent that the process has tied.
func (s Sessions) Tie() (variable string, end func()) {
	self := caller.Self()
	end = func() {
		if self != "" {
			s.p.store.MarkGone(self)
		}
	}
	return caller.LauncherVariable + "=" + string(self), end
}
