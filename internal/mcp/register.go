package mcp

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/fault"
)

// tool is a tool's definition, apart from its arguments. It has no output schema, because
// every byte of a definition takes up room in the context of every conversation.
type tool struct {
	name, description string
	readOnly          bool
	// idempotent says that a second call with the same arguments changes nothing more.
	idempotent bool
	// destructive says that the tool erases something for good, as todo_clear does. A tool that
	// writes to the log is not destructive, because the log keeps the earlier state.
	destructive bool
}

// annotations sets every hint. A host assumes the worst of one that is left out, and asks the user before each call.
func (t tool) annotations() *sdk.ToolAnnotations {
	return &sdk.ToolAnnotations{
		ReadOnlyHint:    t.readOnly,
		IdempotentHint:  t.readOnly || t.idempotent,
		DestructiveHint: new(t.destructive),
		OpenWorldHint:   new(false),
	}
}

// projectFunc is the body of a tool that works in a project.
type projectFunc[In, Out any] func(context.Context, *coord.Project, In) (Out, error)

// addProjectTool serves a tool that needs a project, and opens that for each call.
func addProjectTool[In toolArgs, Out any](s *server, t tool, do projectFunc[In, Out]) {
	register(s, t, func(ctx context.Context, call *invocation, in In) (out Out, err error) {
		p, err := call.openProject(ctx)
		if err != nil {
			return out, err
		}
		defer p.Close()
		s.heartbeats.startFor(p)
		return do(ctx, p, in)
	})
}

// register serves a tool, and puts its result or refusal into the form that all tools share.
func register[In toolArgs, Out any](s *server, t tool, do func(context.Context, *invocation, In) (Out, error)) {
	handle := func(ctx context.Context, request *sdk.CallToolRequest, in In) (*sdk.CallToolResult, any, error) {
		var notices []string
		opts := s.opts
		opts.Dir = cmp.Or(in.dir(), opts.Dir)
		opts.Agent = callerOf(request, opts.Agent.Kind)
		opts.Notify = func(notice string) { notices = append(notices, notice) }

		out, err := do(ctx, &invocation{request: request, opts: opts}, in)
		if err != nil {
			result, err := errorResult(fault.From(err), notices)
			return result, nil, err
		}
		result, err := jsonResult(out, notices)
		return result, nil, err
	}
	definition := &sdk.Tool{
		Name:        t.name,
		Description: t.description,
		InputSchema: schemaOf[In](),
		Annotations: t.annotations(),
	}
	sdk.AddTool(s.Server, definition, handle)
}

// jsonResult gives an object both as structured content and, for older clients, as text.
func jsonResult[V any](object V, notices []string) (*sdk.CallToolResult, error) {
	encoded, err := encodeWithNotices(object, notices)
	return &sdk.CallToolResult{
		Content:           []sdk.Content{&sdk.TextContent{Text: string(encoded)}},
		StructuredContent: encoded,
	}, err
}

// encodeWithNotices encodes an object, which must have at least one member, and adds any notices as its last.
func encodeWithNotices[V any](object V, notices []string) (json.RawMessage, error) {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(object); err != nil {
		return nil, err
	}
	encoded := bytes.TrimSpace(buffer.Bytes())
	if len(notices) == 0 {
		return encoded, nil
	}
	list, err := json.Marshal(notices)
	unclosed := bytes.TrimSuffix(encoded, []byte("}"))
	return fmt.Appendf(unclosed, `,"notices":%s}`, list), err
}

// errorResult is a tool's refusal. It holds what the command line prints under --json.
func errorResult(failure *fault.Error, notices []string) (*sdk.CallToolResult, error) {
	result, err := jsonResult(map[string]*fault.Error{"error": failure}, notices)
	result.IsError = true
	return result, err
}
