// Package conversation works out which of an agent's conversations a call comes from.
//
// No single call shows the whole agent: a sandboxed shell cannot see its process, and an MCP server may not be told
// the conversation. So the [Report] of each call is joined to the stored [Conversation], which gives a [Caller].
// Package session takes it from there. These rules follow the habits of each agent and change with them, so they
// are not public.
//
// The package is pure: it is handed facts.
package conversation

import (
	"cmp"

	"github.com/tandem/tandem/session"
)

// Conversation is what the calls of one agent have shown of it so far. Most of it is
// seen only by its hooks and its MCP server, which run outside the shell's sandbox.
type Conversation struct {
	// Actor's process is the one that a person would close to end the conversation.
	Actor session.Actor `json:"actor"`
	// PartOf is set for a sub-agent's conversation, and names the one that stands for it.
	PartOf string `json:"part_of,omitempty"`
	// Server is the background process that runs the conversations of several terminals, if there is one.
	Server session.Process `json:"server,omitempty"`
	// ServerForced is the TD_SESSION_ID of whichever terminal started the server. Every command inherits it.
	ServerForced string `json:"server_forced,omitempty"`
	// Forced is the TD_SESSION_ID that this conversation's agent was started with.
	Forced string `json:"forced,omitempty"`
	// Launcher is the process that started the agent and waits for it, if it said so.
	Launcher session.Process `json:"launcher,omitempty"`
	// Hooked says that one of its hooks has run.
	Hooked bool `json:"hooked,omitempty"`
	// Cleared and Ended are the host's word that it is over. A later call unsets them.
	Cleared bool `json:"cleared,omitempty"`
	Ended   bool `json:"ended,omitempty"`
}

// Pulse says whether the conversation still runs, given a way to ask that of a process.
func (c Conversation) Pulse(of func(session.Process) session.Pulse) session.Pulse {
	if c.Ended {
		return session.PulseGone
	}
	if c.Actor.Process != "" {
		// After a /clear its work waits for the next conversation in that process.
		return of(c.Actor.Process)
	}
	if c.Cleared {
		return session.PulseGone
	}
	pulse := of(cmp.Or(c.Server, c.Launcher))
	if pulse == session.PulseRunning && c.Server != "" && !c.Hooked {
		// A server outlives its conversations, and only a hook would report the end of this one.
		return session.PulseUnknown
	}
	return pulse
}
