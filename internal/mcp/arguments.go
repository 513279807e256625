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

// nullMeansAbsent is middleware that drops null arguments before they are checked against the schema.
// Models in a strict mode must give every argument, and give null for those that they mean to leave out.
func nullMeansAbsent(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		call, ok := request.(*sdk.CallToolRequest)
		if ok && call.Params != nil && bytes.Contains(call.Params.Arguments, []byte("null")) {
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

// codeBadArguments is middleware that gives the SDK's own refusals the same shape as ours.
func codeBadArguments(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		result, err := next(ctx, method, request)
		call, ok := result.(*sdk.CallToolResult)
		if !ok || call == nil || call.GetError() == nil {
			return result, err
		}
		// This is how the validator prints a null, as in the list [null].
		reason := strings.ReplaceAll(call.GetError().Error(), "<invalid reflect.Value>", "null")
		failure := fault.New(fault.Usage, "%s", text.Clip(reason, 500)).WithHint("see the tool's input schema")
		coded, err := refusal(failure, nil)
		call.Content, call.StructuredContent = coded.Content, coded.StructuredContent
		return call, err
	}
}

// optional parses a word that may be left out.
func optional[T any](word string, parse func(string) (T, error)) (value T, err error) {
	if word == "" {
		return value, nil
	}
	return parse(word)
}
