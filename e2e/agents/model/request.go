package model

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

const (
	// usualTokens is far below the point at which any agent compacts.
	usualTokens = 1000
	// asideAnswer will do for a title, and for a summary.
	asideAnswer = "<summary>The work goes on.</summary>"
)

// A Request is one turn of a conversation, which waits for one answer.
type Request struct {
	// Body is the JSON that the agent sent: its instructions, its tools and the conversation so far.
	Body string
	// Tokens is the size of the context that the answer reports. Raise it to make an agent compact.
	Tokens int

	id       string
	path     string
	answered chan answer
}

// A Call asks the agent to use one of its tools.
type Call struct {
	Tool string
	// Namespace groups tools in the Responses API.
	Namespace string
	Arguments Arguments
	// Input stands in for Arguments where a tool of the Responses API takes free text.
	Input string
}

func (c Call) String() string {
	if c.Input != "" {
		return c.Tool + " " + c.Input
	}
	return c.Tool + " " + encode(c.Arguments)
}

// Arguments are a tool's JSON arguments.
type Arguments map[string]any

// An answer is a tool call or, if call is nil, a text that ends the turn.
type answer struct {
	text string
	call *Call
}

// A Refusal is an error of the API's.
type Refusal struct {
	Status int
	// Code is the error's type, and Message its text.
	Code, Message string
}

// Say answers with a text, which ends the agent's turn.
func (r *Request) Say(text string) {
	r.answered <- answer{text: text}
}

// Call answers with a tool call. A later request has its [Request.Result] under the returned id.
func (r *Request) Call(call Call) (id string) {
	r.answered <- answer{call: &call}
	return r.id
}

// Result is what the agent reports of the tool call with that id.
func (r *Request) Result(id string) (text string, found bool) {
	places := []struct{ list, id, text string }{
		{"messages.#.content|@flatten", "tool_use_id", "content"},                         // Messages
		{"input", "call_id", "output"},                                                    // Responses
		{"messages", "tool_call_id", "content"},                                           // chat
		{"contents.#.parts|@flatten", "functionResponse.id", "functionResponse.response"}, // Gemini
	}
	for _, place := range places {
		for _, item := range gjson.Get(r.Body, place.list).Array() {
			// Gemini CLI puts the tool's name in front of the id.
			if strings.HasSuffix(item.Get(place.id).String(), id) && item.Get(place.text).Exists() {
				return textOf(item.Get(place.text)), true
			}
		}
	}
	return "", false
}

// textOf joins the strings of a JSON value, less the labels that say what type each part has.
func textOf(value gjson.Result) string {
	if value.Type != gjson.JSON {
		return value.String()
	}
	var texts []string
	for key, part := range value.ForEach {
		if key.String() != "type" {
			texts = append(texts, textOf(part))
		}
	}
	return strings.Join(texts, "\n")
}

// isAside tells a request that an agent makes for itself, for a title or a
// summary, from a turn of the conversation. The server answers those unasked.
func (r *Request) isAside() bool {
	wantsJSON := gjson.Get(r.Body, "text.format.type").String() == "json_schema"
	return wantsJSON || !r.offersTools() || r.asksForSummary()
}

func (r *Request) offersTools() bool {
	places := []string{
		"tools.0.name",                   // Messages
		"tools.0.type",                   // Responses and chat
		"input.#.tools.0|0",              // Responses, as Codex sends it to its newer models
		"tools.0.functionDeclarations.0", // Gemini
	}
	return slices.ContainsFunc(places, func(place string) bool { return gjson.Get(r.Body, place).Exists() })
}

// asksForSummary knows the words of the agents that keep their tools on offer while they compact.
func (r *Request) asksForSummary() bool {
	last := gjson.Get(r.Body, "messages|@reverse|0").Raw + gjson.Get(r.Body, "input|@reverse|0").Raw
	phrases := []string{"CHECKPOINT COMPACTION", "Respond with TEXT ONLY", "detailed summary"}
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(last, phrase) })
}
