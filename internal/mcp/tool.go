package mcp

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/sjson"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
)

// tool is what a client is told of one. It has no output schema: every byte of a
// definition is paid for in every conversation.
type tool struct {
	name, description string
	readOnly          bool
}

// place is the argument that every tool takes.
type place struct {
	Cwd string `json:"cwd,omitempty" jsonschema:"your worktree, if you moved"`
}

func (p place) dir() string { return p.Cwd }

type placed interface{ dir() string }

// add serves a tool that works in a project.
func add[In placed, Out any](s *server, t tool, do func(context.Context, *coord.Project, In) (Out, error)) {
	register(s, t, func(ctx context.Context, opts coord.Options, in In) (out Out, err error) {
		p, err := coord.Open(opts)
		if err != nil {
			return out, err
		}
		return do(ctx, p, in)
	})
}

func register[In placed, Out any](s *server, t tool, do func(context.Context, coord.Options, In) (Out, error)) {
	definition := &sdk.Tool{Name: t.name, Description: t.description, InputSchema: schemaOf[In]()}
	if t.readOnly {
		definition.Annotations = &sdk.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true}
	}
	sdk.AddTool(s.Server, definition, func(ctx context.Context, call *sdk.CallToolRequest, in In) (*sdk.CallToolResult, any, error) {
		var notices []string
		opts := s.opts
		opts.Dir = cmp.Or(in.dir(), opts.Dir)
		opts.Agent = callerOf(call, opts.Agent.Kind)
		opts.Notify = func(notice string) { notices = append(notices, notice) }
		out, err := do(ctx, opts, in)
		var result *sdk.CallToolResult
		if err != nil {
			result, err = refusal(fault.From(err), notices)
		} else {
			result, err = answer(out, notices)
		}
		return result, nil, err
	})
}

// schemaOf gives lists the plain type "array", since some hosts refuse a union with null.
func schemaOf[In any]() *jsonschema.Schema {
	schema, err := jsonschema.For[In](nil)
	if err != nil {
		panic(fmt.Sprintf("the arguments of a tool have no schema: %v", err))
	}
	for _, property := range schema.Properties {
		if property.Items != nil {
			property.Type, property.Types = "array", nil
		}
	}
	return schema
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

// codeBadArguments gives the SDK's own refusals the same shape as ours.
func codeBadArguments(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, req sdk.Request) (sdk.Result, error) {
		result, err := next(ctx, method, req)
		if call, ok := result.(*sdk.CallToolResult); ok && call != nil && call.GetError() != nil {
			coded, err := refusal(fault.New(fault.Usage, "%s", text.Clip(call.GetError().Error(), 500)).
				WithHint("see the tool's input schema"), nil)
			call.Content, call.StructuredContent = coded.Content, coded.StructuredContent
			return call, err
		}
		return result, err
	}
}

// optional parses a word that may be left out.
func optional[T any](word string, parse func(string) (T, error)) (value T, err error) {
	if word == "" {
		return value, nil
	}
	return parse(word)
}
