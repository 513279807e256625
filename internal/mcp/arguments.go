package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
)

// schemaOf derives the schema of a tool's arguments from their type. The library would give
// a slice or a pointer a type such as ["null", "array"], which some hosts refuse, so it gets plain "array".
func schemaOf[In any]() *jsonschema.Schema {
	schema, err := jsonschema.For[In](nil)
	if err != nil {
		panic(fmt.Sprintf("the arguments of a tool have no schema: %v", err))
	}
	for _, property := range schema.Properties {
		if len(property.Types) > 0 {
			property.Type = property.Types[len(property.Types)-1]
			property.Types = nil
		}
	}
	return schema
}

// dropNullArguments is middleware that drops null arguments before they are checked against the schema.
// Models in a strict mode must give every argument, and give null for those that they mean to leave out.
func dropNullArguments(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		call, ok := request.(*sdk.CallToolRequest)
		if !ok || call.Params == nil {
			return next(ctx, method, request)
		}
		if bytes.Contains(call.Params.Arguments, []byte("null")) {
			arguments, err := withoutNulls(call.Params.Arguments)
			if err != nil {
				return nil, err
			}
			call.Params.Arguments = arguments
		}
		return next(ctx, method, request)
	}
}

func withoutNulls(arguments json.RawMessage) (json.RawMessage, error) {
	decoder := json.NewDecoder(bytes.NewReader(arguments))
	decoder.UseNumber()
	var value any
	if err := decoder.Decode(&value); err != nil {
		return nil, err
	}
	dropNullMembers(value)
	return json.Marshal(value)
}

func dropNullMembers(value any) {
	switch value := value.(type) {
	case map[string]any:
		for name, member := range value {
			if member == nil {
				delete(value, name)
			}
			dropNullMembers(member)
		}
	case []any:
		for _, item := range value {
			dropNullMembers(item)
		}
	}
}

// refuseBadArguments is middleware for a call whose arguments do not fit the schema. The SDK answers
// that with a bare message, and this gives the answer a code and a hint, as every other refusal has.
func refuseBadArguments(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		result, err := next(ctx, method, request)
		call, ok := result.(*sdk.CallToolResult)
		if !ok || call == nil || call.GetError() == nil {
			return result, err
		}
		// The validator prints a null, such as the one in the list [null], in Go's terms.
		reason := strings.ReplaceAll(call.GetError().Error(), "<invalid reflect.Value>", "null")
		failure := fault.New(fault.Usage, "%s", text.Clip(reason, 500)).WithHint("see the tool's input schema")
		refusal, err := errorResult(failure, nil)
		call.Content = refusal.Content
		call.StructuredContent = refusal.StructuredContent
		return call, err
	}
}

// toolArgs are the arguments of any tool.
type toolArgs interface {
	// dir is the directory that the call is about, or empty for the server's own.
	dir() string
}

// cwdArg is the argument that every tool takes. The server's instructions explain it once, which saves a kilobyte.
type cwdArg struct {
	Cwd string `json:"cwd,omitempty"`
}

func (a cwdArg) dir() string { return a.Cwd }

// taskArgs are the arguments of a tool that acts on one issue, by default the one in focus.
type taskArgs struct {
	Task string `json:"task_id,omitempty"`
	cwdArg
}

// issues names the issue for a request that takes several. An empty list means the one in focus.
func (a taskArgs) issues() []string {
	if a.Task == "" {
		return nil
	}
	return []string{a.Task}
}
