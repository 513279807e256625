package model

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
)

// object is a JSON object.
type object map[string]any

// outputTokens is the size that every answer reports for itself.
const outputTokens = 20

// A protocol writes an answer in the form of one maker's API.
type protocol func(http.ResponseWriter, *Request, answer)

func protocolOf(path string) protocol {
	switch {
	case strings.HasSuffix(path, "/messages"):
		return anthropicMessages
	case strings.HasSuffix(path, "/responses"):
		return openAIResponses
	case strings.HasSuffix(path, "/chat/completions"):
		return openAIChat
	case strings.HasSuffix(path, ":generateContent"), strings.HasSuffix(path, ":streamGenerateContent"):
		return gemini
	}
	return nil
}

func anthropicMessages(w http.ResponseWriter, r *Request, a answer) {
	whole := object{"type": "text", "text": a.text}
	start := object{"type": "text", "text": ""}
	delta := object{"type": "text_delta", "text": a.text}
	stop := "end_turn"
	if a.call != nil {
		whole = object{"type": "tool_use", "id": r.id, "name": a.call.Tool, "input": a.call.Arguments}
		start = object{"type": "tool_use", "id": r.id, "name": a.call.Tool, "input": object{}}
		delta = object{"type": "input_json_delta", "partial_json": encode(a.call.Arguments)}
		stop = "tool_use"
	}
	usage := object{"input_tokens": r.Tokens, "output_tokens": outputTokens}
	message := object{
		"id": "msg_" + r.id, "type": "message", "role": "assistant", "model": r.model(),
		"content": []object{}, "usage": usage,
	}
	if !r.wantsStream() {
		message["content"] = []object{whole}
		message["stop_reason"] = stop
		writeJSON(w, message)
		return
	}
	writeEvents(w,
		object{"type": "message_start", "message": message},
		object{"type": "content_block_start", "index": 0, "content_block": start},
		object{"type": "content_block_delta", "index": 0, "delta": delta},
		object{"type": "content_block_stop", "index": 0},
		object{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": usage},
		object{"type": "message_stop"},
	)
}

func openAIResponses(w http.ResponseWriter, r *Request, a answer) {
	var item object
	switch {
	case a.call == nil:
		item = object{"type": "message", "role": "assistant", "content": []object{{"type": "output_text", "text": a.text}}}
	case a.call.Input != "":
		item = object{"type": "custom_tool_call", "call_id": r.id, "name": a.call.Tool, "input": a.call.Input}
	default:
		item = object{"type": "function_call", "call_id": r.id, "name": a.call.Tool, "arguments": encode(a.call.Arguments)}
	}
	if a.call != nil && a.call.Namespace != "" {
		item["namespace"] = a.call.Namespace
	}
	item["id"] = "item_" + r.id
	usage := object{"input_tokens": r.Tokens, "output_tokens": outputTokens, "total_tokens": r.Tokens + outputTokens}
	response := object{"id": "resp_" + r.id, "status": "completed", "output": []object{item}, "usage": usage}
	writeEvents(w,
		object{"type": "response.created", "response": object{"id": response["id"]}},
		object{"type": "response.output_item.done", "output_index": 0, "item": item},
		object{"type": "response.completed", "response": response},
	)
}

func openAIChat(w http.ResponseWriter, r *Request, a answer) {
	message := object{"role": "assistant", "content": a.text}
	stop := "stop"
	if a.call != nil {
		function := object{"name": a.call.Tool, "arguments": encode(a.call.Arguments)}
		call := object{"index": 0, "id": r.id, "type": "function", "function": function}
		message = object{"role": "assistant", "tool_calls": []object{call}}
		stop = "tool_calls"
	}
	choice := object{"index": 0, "finish_reason": stop}
	usage := object{"prompt_tokens": r.Tokens, "completion_tokens": outputTokens, "total_tokens": r.Tokens + outputTokens}
	completion := object{
		"id": "chat_" + r.id, "created": 1, "model": r.model(), "choices": []object{choice}, "usage": usage,
	}
	if !r.wantsStream() {
		completion["object"] = "chat.completion"
		choice["message"] = message
		writeJSON(w, completion)
		return
	}
	completion["object"] = "chat.completion.chunk"
	choice["delta"] = message
	writeEvents(w, completion)
	fmt.Fprint(w, "data: [DONE]\n\n")
}

func gemini(w http.ResponseWriter, r *Request, a answer) {
	part := object{"text": a.text}
	if a.call != nil {
		part = object{"functionCall": object{"id": r.id, "name": a.call.Tool, "args": a.call.Arguments}}
	}
	response := object{
		"candidates": []object{{"content": object{"role": "model", "parts": []object{part}}, "finishReason": "STOP"}},
		"usageMetadata": object{
			"promptTokenCount": r.Tokens, "candidatesTokenCount": outputTokens, "totalTokenCount": r.Tokens + outputTokens,
		},
	}
	if !r.wantsStream() {
		writeJSON(w, response)
		return
	}
	writeEvents(w, response)
}

func (r *Request) model() string {
	return gjson.Get(r.Body, "model").String()
}

// wantsStream reads the body's flag or, for Gemini, the name of the method.
func (r *Request) wantsStream() bool {
	return gjson.Get(r.Body, "stream").Bool() || strings.HasSuffix(r.path, ":streamGenerateContent")
}

func writeJSON(w http.ResponseWriter, value object) {
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprint(w, encode(value))
}

// writeEvents sends server-sent events. One that has a type is named after it.
func writeEvents(w http.ResponseWriter, events ...object) {
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range events {
		if name, ok := event["type"]; ok {
			fmt.Fprintf(w, "event: %s\n", name)
		}
		fmt.Fprintf(w, "data: %s\n\n", encode(event))
	}
}

// encode panics on a value that JSON cannot hold, which is a mistake in the test.
func encode(value map[string]any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}
