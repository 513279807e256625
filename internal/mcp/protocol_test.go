package mcp_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/tandem/tandem/internal/tdtest"
)

// Every request is sent at once, and the input then ends.
func TestRawJSONRPCIsAnsweredInFullAndInOrder(t *testing.T) {
	t.Parallel()
	for _, revision := range []string{"2024-11-05", "2025-06-18"} {
		const steps = 20
		var input strings.Builder
		fmt.Fprintf(&input, `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":%q,"capabilities":{},"clientInfo":{"name":"raw","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
`, revision)
		for id := 1; id <= steps; id++ {
			fmt.Fprintf(&input, `{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"todo_add","arguments":{"content":"step"}}}`+"\n", id)
		}
		input.WriteString(`{"jsonrpc":"2.0","id":"last","method":"no/such/method"}` + "\n")

		out := tdtest.NewRepo(t).Stdin(input.String()).TD("mcp", "--verbose").Stdout
		lines := strings.Split(strings.TrimSpace(out), "\n")
		if len(lines) != steps+2 || gjson.Get(lines[0], "result.protocolVersion").String() != revision || !gjson.Get(lines[steps+1], "error").Exists() {
			t.Fatalf("at %s, stdout was:\n%s", revision, out)
		}
		for id := 1; id <= steps; id++ {
			if got, want := gjson.Get(lines[id], "[id,result.content.0.text]").Raw, fmt.Sprintf(`[%d,"{\"id\":%[1]d}"]`, id); got != want {
				t.Errorf("at %s, got %s, want %s", revision, got, want)
			}
		}
	}
}

func TestABadLineDoesNotEndTheServer(t *testing.T) {
	t.Parallel()
	out := tdtest.New(t).Stdin("\ufeff\r\nnot json\n{}\n[]\n[1]\n" + `{"jsonrpc":"2.0","id":7,"method":"ping"}` + "\r\n").TD("mcp").Stdout
	if got := gjson.Get(out, "..#.[id,error.code]").Raw; got != "[[null,-32700],[null,-32600],[null,-32600],[null,-32600],[7]]" {
		t.Errorf("got %s from:\n%s", got, out)
	}
}

func TestDefinitionsAreSmallAndPlain(t *testing.T) {
	t.Parallel()
	c := connect(t, tdtest.New(t))
	listed, err := c.ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	definitions, err := json.Marshal(listed.Tools)
	if err != nil || len(definitions) >= 12_000 {
		t.Errorf("the definitions have %d bytes (%v); the limit is 12,000", len(definitions), err)
	}
	if n := len(c.InitializeResult().Instructions); n == 0 || n >= 2000 {
		t.Errorf("the instructions have %d bytes; the limit is 2,000", n)
	}
	if strings.Contains(string(definitions), `"type":[`) {
		t.Errorf("a schema has a union type: %s", definitions)
	}
	for _, tool := range gjson.ParseBytes(definitions).Array() {
		if !tool.Get("inputSchema.properties.cwd").Exists() {
			t.Errorf("%s takes no cwd", tool.Get("name"))
		}
	}
}

func TestBadArgumentsAreCodedRefusals(t *testing.T) {
	t.Parallel()
	c := connect(t, tdtest.NewRepo(t))
	c.refused("usage", "task_create", args{})
	c.refused("usage", "task_create", args{"title": "x", "titel": "y"})
	c.refused("usage", "todo_complete", args{"id": "one"})
	c.refused("invalid_input", "task_create", args{"title": " "})
	c.refused("invalid_input", "task_create", args{"title": "x", "goal": strings.Repeat("x", 2<<20)})
	c.refused("invalid_input", "event_add", args{"event_type": "idea", "text": "x"})
	c.refused("not_found", "event_add", args{"task_id": "td-000000", "event_type": "finding", "text": "x"})
	c.refused("not_found", "briefing", args{"cwd": "no/such/directory"})
	c.refused("nothing_ready", "task_claim", nil)
}

func TestABatchIsAnsweredOnOneLine(t *testing.T) {
	t.Parallel()
	const initialized = `{"jsonrpc":"2.0","method":"notifications/initialized"}`
	batch := "[" + strings.Join([]string{
		initialized, toolCall(1, "todo_add", `{"content":"One"}`), toolCall(2, "todo_add", `{"content":"Two"}`),
		toolCall(3, "todo_add", `{"content":"Three"}`), cancellation(2),
	}, ",") + "]"
	out := tdtest.NewRepo(t).Stdin(initialize + "\n" + batch + "\n").TD("mcp").Stdout
	if got := gjson.Get(out, "..1.#.[id,result.structuredContent.id]").Raw; got != "[[1,1],[3,2]]" {
		t.Errorf("got %s from:\n%s", got, out)
	}
}

func TestNullMeansThatAnArgumentIsLeftOut(t *testing.T) {
	t.Parallel()
	c := connect(t, tdtest.NewRepo(t))
	c.call("task_create", args{"title": "null", "goal": nil, "priority": nil, "cwd": nil}, "title", "null")
	c.call("event_add", args{"event_type": "decision", "text": "x", "alternatives": []args{{"option": "y", "chosen": nil}}})
	c.call("task_handoff", args{"done": []string{"Lexer"}, "remaining": nil, "release": nil})
	c.refused("usage", "task_create", args{"title": nil})

	refusal := c.try("file_lock", args{"patterns": []any{nil}}).Get("error")
	if refusal.Get("code").String() != "usage" || strings.Contains(refusal.Raw, "reflect") {
		t.Errorf("a null in a list gave %s", refusal)
	}
}
