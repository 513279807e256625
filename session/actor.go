// Package session says who is calling.
//
// An [Actor] is one running agent or one terminal. A [Session] is an actor's
// work on one branch of one worktree; claims, locks and focus belong to it.
//
// [Caller.Choose] says whose session a command runs in. The caller then carries that session
// on, succeeds it or begins one. [Session.Stale] says when a session's agent is gone.
//
// The package is pure: it is handed facts and the time.
package session

import "cmp"

// Kind is what sort of caller an actor is.
type Kind string

// The six agents, a person's terminal, and anything else.
const (
	ClaudeCode Kind = "claude-code"
	Codex      Kind = "codex"
	Cursor     Kind = "cursor"
	Copilot    Kind = "copilot"
	Gemini     Kind = "gemini"
	OpenCode   Kind = "opencode"
	Terminal   Kind = "terminal"
	Script     Kind = "script"
)

// IsAgent reports whether k is a coding agent.
func (k Kind) IsAgent() bool { return k != "" && k != Terminal && k != Script }

// Process names one process by its id, its start time and its machine, so that a
// reused process id is another Process. Values can only be compared for equality.
type Process string

// Actor is one running agent or one terminal. It stays the same when it changes
// branch or directory, and when each command comes from a new shell.
type Actor struct {
	Kind Kind `json:"kind"`
	// Conversation is the host's id for it. A sub-agent has the id of the conversation that started it.
	Conversation string  `json:"conversation,omitempty"`
	Process      Process `json:"process,omitempty"`
	// Origin is set for a fork. It is the earliest conversation that the fork is known to
	// descend from, or the fork's own if the host did not name the parent.
	Origin string `json:"origin,omitempty"`
}

// Is reports whether a and b are one actor. The conversation decides where both
// have one, and the process otherwise. Callers of one kind that show neither
// cannot be told apart, and so count as one.
func (a Actor) Is(b Actor) bool {
	switch {
	case a.Kind != b.Kind:
		return false
	case a.Conversation != "" && b.Conversation != "":
		return a.Conversation == b.Conversation
	case a.Process != "" || b.Process != "":
		return a.Process == b.Process
	default:
		return a.Conversation == b.Conversation
	}
}

// Related reports whether a and b have a past in common: they are one actor, one
// is a fork of the other, or both are forks of the same conversation.
func (a Actor) Related(b Actor) bool {
	if a.Is(b) {
		return true
	}
	return a.Kind == b.Kind && a.firstConversation() != "" && a.firstConversation() == b.firstConversation()
}

func (a Actor) firstConversation() string { return cmp.Or(a.Origin, a.Conversation) }

// SharesProcess reports whether a and b ran in one process, as the conversations
// before and after a /clear do, and as two chats in one editor do.
func (a Actor) SharesProcess(b Actor) bool {
	return a.Kind == b.Kind && a.Process != "" && a.Process == b.Process
}

// completedBy fills in the fields that a lacks from b, which is the same actor as another call saw it.
func (a Actor) completedBy(b Actor) Actor {
	a.Conversation = cmp.Or(a.Conversation, b.Conversation)
	a.Process = cmp.Or(a.Process, b.Process)
	a.Origin = cmp.Or(a.Origin, b.Origin)
	return a
}
