package mcp

import (
	"cmp"
	"context"
	"encoding/json"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/session"
)

// callerOf says which agent sent a call. host is what `td mcp --host` was told, if anything.
//
// A client that names itself as a known agent is believed over the flag, because
// agents read each other's settings: Copilot starts the servers in Claude Code's .mcp.json.
func callerOf(call *sdk.CallToolRequest, host session.Kind) session.Actor {
	if client := call.ClientInfo(); client != nil {
		host = cmp.Or(agent.OfClient(client.Name).Kind, host)
	}
	meta, _ := json.Marshal(call.Params.Meta) // it was decoded from JSON
	lookUp := func(path string) string { return gjson.GetBytes(meta, path).Str }
	// Each agent puts its conversation's id in its own place in the metadata. If the agent is unknown, try them all.
	for _, a := range agent.All() {
		if host != "" && host != a.Kind {
			continue
		}
		conversation, forkedFrom := a.Client.Caller(lookUp)
		if conversation != "" {
			return session.Actor{Kind: a.Kind, Conversation: conversation, Origin: forkedFrom}
		}
	}
	return session.Actor{Kind: host}
}

// moveConversationToMetadata is middleware for an agent's plugin that cannot set a call's metadata, and so
// passes its conversation's id as an extra argument. No tool's schema has that argument, so it is moved out first.
func moveConversationToMetadata(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		call, ok := request.(*sdk.CallToolRequest)
		if !ok || call.Params == nil {
			return next(ctx, method, request)
		}
		conversation := gjson.GetBytes(call.Params.Arguments, agent.ConversationArgument)
		if !conversation.Exists() {
			return next(ctx, method, request)
		}
		arguments, err := withoutMember(call.Params.Arguments, agent.ConversationArgument)
		if err != nil {
			return nil, err
		}
		call.Params.Arguments = arguments
		if call.Params.Meta == nil {
			call.Params.Meta = sdk.Meta{}
		}
		call.Params.Meta[agent.ConversationArgument] = conversation.Str
		return next(ctx, method, request)
	}
}

func withoutMember(object json.RawMessage, name string) (json.RawMessage, error) {
	var members map[string]json.RawMessage
	if err := json.Unmarshal(object, &members); err != nil {
		return nil, err
	}
	delete(members, name)
	return json.Marshal(members)
}
