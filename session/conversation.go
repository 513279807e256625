package session

import (
	"cmp"
	"time"
)

// Conversation is what the calls of one agent have shown of it so far. Most of it is
// seen only by its hooks and its MCP server, which run outside the shell's sandbox.
type Conversation struct {
	// Actor's process is the one that a person would close to end the conversation.
	Actor Actor `json:"actor"`
	// PartOf is set for a sub-agent's conversation, and names the one that stands for it.
	PartOf string `json:"part_of,omitempty"`
	// Server is the background process that runs the conversations of several terminals, if there is one.
	Server Process `json:"server,omitempty"`
	// ServerForced is the TD_SESSION_ID of whichever terminal started the server. Every command inherits it.
	ServerForced string `json:"server_forced,omitempty"`
	// Forced is the TD_SESSION_ID that this conversation's agent was started with.
	Forced string `json:"forced,omitempty"`
	// Launcher is the process that started the agent and waits for it, if it said so.
	Launcher Process `json:"launcher,omitempty"`
	// Hooked says that one of its hooks has run.
	Hooked bool `json:"hooked,omitempty"`
	// Cleared and Ended are the host's word that it is over. A later call takes that back.
	Cleared bool `json:"cleared,omitempty"`
	Ended   bool `json:"ended,omitempty"`
}

// Pulse is what is known of whether a process or a conversation still runs.
type Pulse int

// A process in another container or on another machine has an unknown pulse.
const (
	PulseUnknown Pulse = iota
	PulseRunning
	PulseGone
)

// Pulse says whether the conversation still runs, given a way to ask that of a process.
func (c Conversation) Pulse(of func(Process) Pulse) Pulse {
	if c.Ended {
		return PulseGone
	}
	if c.Actor.Process != "" {
		// After a /clear its work waits for the next conversation in that process.
		return of(c.Actor.Process)
	}
	if c.Cleared {
		return PulseGone
	}
	pulse := of(cmp.Or(c.Server, c.Launcher))
	if pulse == PulseRunning && c.Server != "" && !c.Hooked {
		// A server outlives its conversations, and only a hook would report the end of this one.
		return PulseUnknown
	}
	return pulse
}

// Stale reports whether the session's claims and locks bind nobody. That is so once its
// conversation is gone or, where that cannot be known, after a silence longer than the lease.
func (s Session) Stale(c Conversation, pulseOf func(Process) Pulse, silence, lease time.Duration) bool {
	if s.Ended() {
		return true
	}
	// A script, or a name, may go from one process to the next, unless a launcher tied it to one.
	untiedName := s.Forced != "" && c.Launcher == ""
	if s.Actor.Kind == Script || untiedName {
		return silence > lease
	}
	pulse := c.Pulse(pulseOf)
	if pulse == PulseUnknown {
		return silence > lease
	}
	return pulse == PulseGone
}
