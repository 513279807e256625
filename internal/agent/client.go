package agent

import (
	"slices"
	"strings"
)

// ConversationArgument is added to the arguments of an MCP call by a plugin that cannot
// reach the call's metadata. The server reads it as if it had come there.
const ConversationArgument = "_conversation"

// Client is how an agent shows itself to an MCP server. Its paths are gjson paths in a call's metadata.
type Client struct {
	// Names are what it calls itself in the protocol.
	Names []string
	// Conversation are the places of the conversation's id, the best first. For a
	// sub-agent's call, the best has the id of the conversation at the top.
	Conversation []string
	// Thread has the id of the very conversation or sub-agent that calls, and
	// ForkedFrom has the id of the one whose context that began with.
	Thread, ForkedFrom string
}

// OfClient returns the agent that goes by a name in the protocol, or the zero Agent.
func OfClient(name string) Agent {
	for _, a := range All() {
		if slices.Contains(a.Client.Names, strings.ToLower(name)) {
			return a
		}
	}
	return Agent{}
}

// Caller reads which conversation made a call and, if that is a fork, its parent.
func (c Client) Caller(lookUp func(path string) string) (conversation, forkedFrom string) {
	for _, path := range c.Conversation {
		conversation = lookUp(path)
		if conversation != "" {
			break
		}
	}
	// A sub-agent is forked from its own conversation, which does not make that a fork.
	if c.ForkedFrom != "" && lookUp(c.Thread) == conversation {
		forkedFrom = lookUp(c.ForkedFrom)
	}
	return conversation, forkedFrom
}
