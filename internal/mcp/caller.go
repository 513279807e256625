package mcp

import (
	"cmp"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tandem/tandem/session"
)

// callerOf says which agent sent a call. host is what `td mcp --host` was told, if anything.
//
// A client that names itself as a known agent is believed over the flag, because
// agents read each other's settings: Copilot starts the servers in Claude Code's .mcp.json.
func callerOf(call *sdk.CallToolRequest, host session.Kind) session.Actor {
	actor := session.Actor{Kind: cmp.Or(kindOfClient(call.ClientInfo()), host)}

	// Codex keeps its thread id out of a server's environment, and sends it with each call.
	thread, _ := call.Params.Meta["threadId"].(string)
	mayBeCodex := actor.Kind == "" || actor.Kind == session.Codex
	if thread != "" && mayBeCodex {
		actor.Kind = session.Codex
		actor.Conversation = thread
	}
	return actor
}

// kindOfClient recognises an agent by the name that it gives in the protocol. It returns "" for any other client.
func kindOfClient(client *sdk.Implementation) session.Kind {
	if client == nil {
		return ""
	}
	switch strings.ToLower(client.Name) {
	case "claude-code":
		return session.ClaudeCode
	case "codex", "codex-mcp-client":
		return session.Codex
	case "cursor", "cursor-vscode":
		return session.Cursor
	case "gemini-cli-mcp-client":
		return session.Gemini
	case "copilot-cli", "github-copilot-developer":
		return session.Copilot
	case "opencode":
		return session.OpenCode
	default:
		return ""
	}
}
