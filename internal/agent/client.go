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
	// Conversation lists the paths at which the conversation's id may be, in order of preference.
	// In a sub-agent's call, the first has the id of the top-level conversation.
	Conversation []string
	// Thread is the path of the id of whichever conversation or sub-agent makes the call.
	// ForkedFrom is the path of the id of the conversation that the caller was forked from.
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
	// Codex also reports a sub-agent as forked, from its conversation. That counts only if the caller is the
	// conversation itself.
	if c.ForkedFrom != "" && lookUp(c.Thread) == conversation {
		forkedFrom = lookUp(c.ForkedFrom)
	}
	return conversation, forkedFrom
}
