package agent_test

import (
	"fmt"
	"io"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/session"
)

const command = session.Kind("")

func noon() time.Time { return time.Date(2026, time.December, 30, 12, 0, 0, 0, time.UTC) }

// read feeds a reader in pieces that are not whole lines. A line that starts with "2>" goes to stderr.
func read(kind session.Kind, output string) *agent.Reader {
	r := agent.NewReader(kind)
	for line := range strings.Lines(output) {
		to := r.Stdout()
		line, isError := strings.CutPrefix(strings.TrimLeft(line, "\t"), "2>")
		if isError {
			to = r.Stderr()
		}
		_, _ = io.WriteString(to, line[:len(line)/2])
		_, _ = io.WriteString(to, line[len(line)/2:])
	}
	return r
}

func TestEachAgentsProgressIsRead(t *testing.T) {
	for _, c := range []struct {
		kind             session.Kind
		starts, finishes string
		action           string
		usage            agent.Usage
		denied           []string
	}{
		{
			kind: session.ClaudeCode,
			starts: `{"type":"system","subtype":"init"}
				{"type":"assistant","message":{"id":"m","content":[{"type":"tool_use","id":"a","name":"Bash","input":{"command":"make\ntest"}}]}}`,
			finishes: `{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"a"}]}}
				{"type":"result","subtype":"success","total_cost_usd":0.25,"usage":{"input_tokens":7,"cache_read_input_tokens":3,"output_tokens":2},"permission_denials":[{"tool_name":"Bash","tool_input":{"command":"curl x"}}]}`,
			action: "Bash make test", usage: agent.Usage{InputTokens: 10, OutputTokens: 2, Cost: 0.25, Metered: true}, denied: []string{"Bash curl x"},
		},
		{
			kind: session.Codex,
			starts: `{"type":"item.completed","item":{"id":"0","type":"error","message":"a warning about the rate limit"}}
				{"type":"item.started","item":{"id":"a","type":"command_execution","command":"make test"}}`,
			finishes: `{"type":"item.completed","item":{"id":"a","type":"command_execution","command":"make test"}}
				{"type":"turn.completed","usage":{"input_tokens":10,"cached_input_tokens":3,"output_tokens":2}}`,
			action: "shell make test", usage: agent.Usage{InputTokens: 10, OutputTokens: 2},
		},
		{
			kind: session.Gemini,
			starts: `{"type":"message","role":"user","content":"the prompt"}
				{"type":"tool_use","tool_id":"a","tool_name":"replace","parameters":{"file_path":"a.go"}}`,
			finishes: `{"type":"tool_result","tool_id":"a","status":"error","error":{"type":"policy_violation"}}
				{"type":"result","status":"success","stats":{"input_tokens":10,"output_tokens":2}}`,
			action: "replace a.go", usage: agent.Usage{InputTokens: 10, OutputTokens: 2}, denied: []string{"replace a.go"},
		},
		{
			kind: session.OpenCode,
			starts: `{"type":"step_start"}
				{"type":"tool_use","part":{"callID":"a","tool":"read","state":{"input":{"filePath":"a.go"}}}}`,
			finishes: `{"type":"step_finish","part":{"reason":"tool-calls","cost":0.25,"tokens":{"input":4,"output":1,"cache":{"read":3}}}}
				{"type":"step_finish","part":{"reason":"stop","cost":0.5,"tokens":{"input":3,"reasoning":1}}}`,
			action: "read a.go", usage: agent.Usage{InputTokens: 10, OutputTokens: 2, Cost: 0.75, Metered: true},
		},
		{
			kind:   session.Copilot,
			starts: `{"type":"tool.execution_start","data":{"toolCallId":"a","toolName":"bash","arguments":{"command":"curl x"}}}`,
			finishes: `{"type":"tool.execution_complete","data":{"toolCallId":"a","error":{"code":"denied"}}}
				{"type":"result","exitCode":0}`,
			action: "bash curl x", denied: []string{"bash curl x"},
		},
		{
			kind:   session.Cursor,
			starts: `{"type":"tool_call","subtype":"started","call_id":"a","tool_call":{"readToolCall":{"args":{"path":"\u001b[2Ja.go"}}}}`,
			finishes: `{"type":"tool_call","subtype":"completed","call_id":"a","tool_call":{"readToolCall":{"result":{"success":{}}}}}
				{"type":"result","subtype":"success","is_error":false}`,
			action: "a.go",
		},
	} {
		busy := read(c.kind, c.starts+"\n").Progress()
		if !busy.ToolRunning || busy.Closed || !strings.HasSuffix(busy.Action, c.action) || strings.Contains(busy.Action, "\x1b") {
			t.Errorf("%s, in a tool: %+v", c.kind, busy)
		}
		r := read(c.kind, c.starts+"\n"+c.finishes+"\n")
		done := r.Progress()
		if done.ToolRunning || !done.Closed || done.Usage != c.usage || done.Lines <= busy.Lines {
			t.Errorf("%s, at the end: %+v", c.kind, done)
		}
		// It lingered after its closing event, and had to be killed.
		if got := r.Ending(137, noon()); !reflect.DeepEqual(got, agent.Ending{Denied: c.denied}) {
			t.Errorf("%s ended as %+v", c.kind, got)
		}
	}
}

func TestHowARunEnded(t *testing.T) {
	const (
		claudeQuotes = `{"type":"assistant","message":{"content":[{"type":"text","text":"Usage limit reached. Please run /login"}]}}` + "\n"
		codexQuotes  = `{"type":"item.completed","item":{"type":"agent_message","text":"429: you've hit your usage limit"}}` + "\n"
		claudeRetry  = `{"type":"system","subtype":"api_retry","attempt":1,"error_status":429,"error":"rate_limit"}` + "\n"
	)
	for _, c := range []struct {
		kind   session.Kind
		output string
		status int
		want   agent.Failure
	}{
		{session.ClaudeCode, claudeQuotes + `{"type":"result","subtype":"success","is_error":false,"result":"usage limit reached"}`, 0, ""},
		{session.ClaudeCode, claudeQuotes + "2>a hook says: rate limit", 1, agent.Crashed},
		{session.ClaudeCode, claudeRetry + claudeQuotes, 143, agent.Crashed},
		{session.ClaudeCode, claudeQuotes + claudeRetry, 143, agent.UsageLimit},
		{session.ClaudeCode, `{"type":"result","subtype":"success","is_error":true,"api_error_status":429}`, 1, agent.UsageLimit},
		{session.ClaudeCode, `{"type":"result","subtype":"success","is_error":true,"api_error_status":401}`, 1, agent.LoggedOut},
		{session.ClaudeCode, `{"type":"result","subtype":"success","is_error":true,"result":"Not logged in"}`, 1, agent.LoggedOut},
		{session.ClaudeCode, `{"type":"result","subtype":"success","is_error":true,"api_error_status":400,"result":"Prompt is too long"}`, 1, agent.Crashed},
		{session.ClaudeCode, `{"type":"result","subtype":"error_during_execution","is_error":true}`, 0, agent.Crashed},
		{session.ClaudeCode, "2>cannot be launched inside another session", 1, agent.CannotStart},
		{session.ClaudeCode, "", 137, agent.Crashed},
		{session.ClaudeCode, "", 0, ""},

		{session.Codex, codexQuotes + `{"type":"turn.completed"}`, 0, ""},
		{session.Codex, codexQuotes, 1, agent.Crashed},
		{session.Codex, `{"type":"error","message":"Reconnecting (status 429)"}` + "\n" + `{"type":"turn.completed"}`, 0, ""},
		{session.Codex, `{"type":"turn.failed","error":{"message":"retries used up, last status: 429"}}`, 1, agent.UsageLimit},
		{session.Codex, `{"type":"turn.failed","error":{"message":"unexpected status 401"}}`, 1, agent.LoggedOut},
		{session.Codex, `{"type":"turn.failed","error":{"message":"error sending request for url"}}`, 1, agent.Offline},
		{session.Codex, `{"type":"turn.failed","error":{"message":"no room in the context window"}}`, 1, agent.Crashed},

		{session.Gemini, `{"type":"result","status":"error","error":{"message":"failed"}}`, 173, agent.UsageLimit},
		{session.Gemini, `{"type":"result","status":"error","error":{"message":"API key not valid"}}`, 144, agent.LoggedOut},
		{session.Gemini, `{"type":"result","status":"error","error":{"message":"too many tokens"}}`, 144, agent.Crashed},
		{session.Gemini, "2>refused", 55, agent.NeedsPermission},
		{session.Gemini, "2>refused", 41, agent.LoggedOut},

		{session.OpenCode, `{"type":"error","error":{"name":"APIError","data":{"statusCode":503}}}`, 1, agent.UsageLimit},
		{session.OpenCode, `{"type":"error","error":{"name":"ProviderAuthError"}}`, 1, agent.LoggedOut},
		{session.OpenCode, `{"type":"error","error":{"name":"ContextOverflowError"}}`, 1, agent.Crashed},

		{session.Copilot, `{"type":"session.error","data":{"errorType":"rate_limit"}}` + "\n" + `{"type":"result","exitCode":1}`, 1, agent.UsageLimit},
		{session.Copilot, `{"type":"session.error","data":{"errorType":"authentication"}}`, 1, agent.LoggedOut},
		{session.Copilot, `{"type":"result","exitCode":1}`, 1, agent.Crashed},

		{session.Cursor, `{"type":"assistant"}` + "\n2>You have reached your usage limit", 1, agent.UsageLimit},
		{session.Cursor, "2>Authentication required", 1, agent.LoggedOut},

		{command, "usage limit reached", 1, agent.Crashed},
		{command, "Do you trust this folder? [y/N]", 0, ""},
		{command, "Do you trust this folder?\n1. Yes\n2. No", 143, agent.NeedsPermission},
		{command, "2>sh: aider: not found", 127, agent.CannotStart},
	} {
		got := read(c.kind, c.output).Ending(c.status, noon())
		if got.Failure != c.want || (got.Message == "") != (c.want == "") {
			t.Errorf("%s, status %d after %s\ngot %+v, want %q", c.kind, c.status, c.output, got, c.want)
		}
	}
}

func TestWhenALimitEnds(t *testing.T) {
	for message, want := range map[string]time.Duration{
		fmt.Sprintf("|%d", noon().Unix()+90):        90 * time.Second,
		"Try again in 1 day, 2 hours and 5 minutes": 26*time.Hour + 5*time.Minute,
		"Please retry in 34.5s.":                    34500 * time.Millisecond,
		"It will reset after 1h2m3s.":               time.Hour + 2*time.Minute + 3*time.Second,
		"or try again at 3:05 PM.":                  3*time.Hour + 5*time.Minute,
		"resets 12am (UTC)":                         12 * time.Hour,
		"Try again at Jan 2nd, 2027 12:00 PM.":      72 * time.Hour,
		"resets Dec 31 at 9am":                      21 * time.Hour,
	} {
		got := read(session.Codex, `{"type":"turn.failed","error":{"message":"usage limit `+message+`"}}`).Ending(1, noon())
		if !got.ResetAt.Equal(noon().Add(want)) {
			t.Errorf("%s: got %v, want %v later", message, got.ResetAt, want)
		}
	}

	for kind, output := range map[session.Kind]string{
		session.ClaudeCode: fmt.Sprintf(`{"type":"rate_limit_event","rate_limit_info":{"status":"rejected","resetsAt":%d}}
			{"type":"result","is_error":true,"result":"Come back later"}`, noon().Unix()+60),
		session.OpenCode: `{"type":"error","error":{"data":{"statusCode":429,"responseHeaders":{"retry-after":"60"}}}}`,
	} {
		got := read(kind, output).Ending(1, noon())
		if got.Failure != agent.UsageLimit || !got.ResetAt.Equal(noon().Add(time.Minute)) {
			t.Errorf("%s: got %+v", kind, got)
		}
	}
}

func TestARunThatWillGetNowhereShowsItEarly(t *testing.T) {
	const retry = `{"type":"system","subtype":"api_retry","attempt":%d,"error_status":401}` + "\n"
	for _, c := range []struct {
		kind   session.Kind
		output string
		want   agent.Failure
		asking bool
	}{
		{session.ClaudeCode, fmt.Sprintf(retry, 1), "", false},
		{session.ClaudeCode, fmt.Sprintf(retry, 3), agent.LoggedOut, false},
		{session.Copilot, "Do you trust the files here? ", agent.NeedsPermission, true},
		{session.Codex, "2>warning: this project is not trusted\n", "", false},
		{command, "Allow this edit? (y/n) ", "", true},
	} {
		got := read(c.kind, c.output).Progress()
		if got.Failure != c.want || got.Asking != c.asking {
			t.Errorf("%s after %s: got %+v", c.kind, c.output, got)
		}
	}
}

func TestAnEndlessEventIsCutAndTheNextIsRead(t *testing.T) {
	output := `{"type":"tool_use","tool_id":"a","tool_name":"read_file"}
		{"type":"tool_result","tool_id":"a","output":"` + strings.Repeat("x", 3<<20) + `"}
		{"type":"message","role":"assistant","content":"next"}` + "\n"
	if got := read(session.Gemini, output).Progress(); got.ToolRunning || got.Action != "next" {
		t.Errorf("got %+v", got)
	}
}
