package mcp

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/sjson"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/fault"
)

// tool is what a client is told of one. It has no output schema: every byte of a
// definition is paid for in every conversation.
type tool struct {
	name, description string
	readOnly          bool
	// idempotent says that a second call with the same arguments changes nothing more.
	idempotent bool
	// destructive says that the tool erases something for good. What is written to the log is not of that
	// kind: the log is only appended to, and keeps the earlier state.
	destructive bool
}

// annotations states every hint. One that is left out defaults to the worst case, for which hosts ask the user.
func (t tool) annotations() *sdk.ToolAnnotations {
	return &sdk.ToolAnnotations{
		ReadOnlyHint:    t.readOnly,
		IdempotentHint:  t.readOnly || t.idempotent,
		DestructiveHint: new(t.destructive),
		OpenWorldHint:   new(false),
	}
}

// place is the argument that every tool takes.
type place struct {
	Cwd string `json:"cwd,omitempty" jsonschema:"your worktree, if you moved"`
}

func (p place) dir() string { return p.Cwd }

type placed interface{ dir() string }

// add serves a tool that works in a project.
func add[In placed, Out any](s *server, t tool, do func(context.Context, *coord.Project, In) (Out, error)) {
	register(s, t, func(ctx context.Context, call *invocation, in In) (out Out, err error) {
		p, err := call.open(ctx)
		if err != nil {
			return out, err
		}
		return do(ctx, p, in)
	})
}

// register serves a tool, and puts its result or refusal into the form that all tools share.
func register[In placed, Out any](s *server, t tool, do func(context.Context, *invocation, In) (Out, error)) {
	handle := func(ctx context.Context, request *sdk.CallToolRequest, in In) (*sdk.CallToolResult, any, error) {
		var notices []string
		opts := s.opts
		opts.Dir = cmp.Or(in.dir(), opts.Dir)
		opts.Agent = callerOf(request, opts.Agent.Kind)
		opts.Notify = func(notice string) { notices = append(notices, notice) }

		out, err := do(ctx, &invocation{request: request, opts: opts}, in)
		if err != nil {
			result, err := refusal(fault.From(err), notices)
			return result, nil, err
		}
		result, err := answer(out, notices)
		return result, nil, err
	}
	sdk.AddTool(s.Server, &sdk.Tool{
		Name: t.name, Description: t.description, InputSchema: schemaOf[In](), Annotations: t.annotations(),
	}, handle)
}

// answer gives an object both as structured content and as text, for older clients.
func answer[V any](object V, notices []string) (*sdk.CallToolResult, error) {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(object)
	encoded := bytes.TrimSpace(buffer.Bytes())
	if err == nil && len(notices) > 0 {
		encoded, err = sjson.SetBytes(encoded, "notices", notices)
	}
	return &sdk.CallToolResult{
		Content:           []sdk.Content{&sdk.TextContent{Text: string(encoded)}},
		StructuredContent: json.RawMessage(encoded),
	}, err
}

// refusal is a tool error that holds what the command line prints under --json.
func refusal(failure *fault.Error, notices []string) (*sdk.CallToolResult, error) {
	result, err := answer(map[string]*fault.Error{"error": failure}, notices)
	result.IsError = true
	return result, err
}
