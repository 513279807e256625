package hook_test

import (
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/internal/hook"
	"github.com/tandem/tandem/session"
)

func TestParseFindsEditedFiles(t *testing.T) {
	const patch = `"*** Begin Patch\r\n*** Update File: a.go\r\n*** Move to: b c.go\n@@\n+*** Add File: not.go\n*** Delete File: d.go\n*** End Patch"`
	patched := []string{"a.go", "b c.go", "d.go"}
	for _, c := range []struct {
		host    session.Kind
		payload string
		want    []string
	}{
		{session.ClaudeCode, `{"hook_event_name":"PreToolUse","tool_name":"NotebookEdit","tool_input":{"notebook_path":"/r/a.ipynb"}}`, []string{"/r/a.ipynb"}},
		{session.ClaudeCode, `{"hook_event_name":"PreToolUse","tool_name":"Read","tool_input":{"file_path":"/r/a.go"}}`, nil},
		{session.ClaudeCode, `{"hook_event_name":"PreToolUse","tool_name":"Edit","tool_input":{"file_path":7}}`, nil},
		{session.Codex, `{"hook_event_name":"PreToolUse","tool_name":"apply_patch","tool_input":{"command":` + patch + `}}`, patched},
		{session.Codex, `{"hook_event_name":"PreToolUse","tool_name":"apply_patch","tool_input":{"command":["apply_patch",` + patch + `]}}`, patched},
		{session.Copilot, `{"hook_event_name":"PreToolUse","tool_name":"Edit","tool_input":` + patch + `}`, patched},
		{session.Copilot, `{"toolName":"edit","toolArgs":"{\"path\":\"/r/a.go\"}"}`, []string{"/r/a.go"}},
		{session.Copilot, `{"toolName":"str_replace_editor","toolArgs":{"command":"view","path":"/r/a.go"}}`, nil},
		{session.Cursor, `{"hook_event_name":"preToolUse","tool_name":"Delete","tool_input":{"path":"/r/a.go"}}`, []string{"/r/a.go"}},
	} {
		if got, err := hook.Parse(c.host, c.payload); err != nil || !reflect.DeepEqual(got.Files, c.want) {
			t.Errorf("%s: got %q, %v; want %q", c.payload, got.Files, err, c.want)
		}
	}
}

func TestParseFindsWhatWasSaid(t *testing.T) {
	for _, c := range []struct {
		host    session.Kind
		payload string
		want    agent.Moment
	}{
		{session.ClaudeCode, `{"hook_event_name":"UserPromptSubmit","prompt":"said"}`, agent.Prompt},
		{session.ClaudeCode, `{"hook_event_name":"Stop","last_assistant_message":"said"}`, agent.Reply},
		{session.ClaudeCode, `{"hook_event_name":"PostToolUse","tool_name":"Bash","tool_response":{"stdout":"","stderr":"said"}}`, agent.ToolResult},
		{session.Codex, `{"hook_event_name":"PostToolUse","tool_name":"Bash","tool_response":"said","transcript_path":null}`, agent.ToolResult},
		{session.Cursor, `{"hook_event_name":"afterAgentResponse","text":"said"}`, agent.Reply},
		{session.Cursor, `{"hook_event_name":"postToolUse","tool_name":"Shell","tool_output":"{\"exitCode\":0,\"output\":\"said\"}"}`, agent.ToolResult},
		{session.Gemini, `{"hook_event_name":"AfterAgent","prompt":"asked","prompt_response":"said"}`, agent.Reply},
		{session.Gemini, `{"hook_event_name":"AfterTool","tool_name":"run_shell_command","tool_response":{"llmContent":"said"}}`, agent.ToolResult},
		{session.Copilot, `{"hook_event_name":"PostToolUse","tool_name":"Bash","tool_result":{"text_result_for_llm":"said"}}`, agent.ToolResult},
		{session.Copilot, `{"sessionId":"s","prompt":"said"}`, agent.Prompt},
	} {
		if got, err := hook.Parse(c.host, c.payload); err != nil || got.Moment != c.want || got.Text != "said" {
			t.Errorf("%s: got %+v, %v", c.payload, got, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`{"hook_event_name":"PreToolUse","tool_name":"Edit","tool_input":{"command":[]},"workspace_roots":[1]}`)
	f.Fuzz(func(t *testing.T, payload string) {
		for _, h := range agent.Kinds() {
			event, _ := hook.Parse(h, payload)
			if len(event.Files) > 0 && event.Moment != agent.BeforeEdit && event.Moment != agent.AfterEdit {
				t.Errorf("%s has files", event.Moment)
			}
		}
	})
}

func TestParseSurvivesEndlessNesting(t *testing.T) {
	nested := strings.Repeat("[", 16<<20)
	if _, err := hook.Parse(session.ClaudeCode, nested); err == nil {
		t.Error("it was taken for a payload")
	}
	event, err := hook.Parse(session.Copilot, `{"toolName":"edit","toolArgs":"{\"path\":`+nested+`"}`)
	if err != nil || len(event.Files) > 0 {
		t.Errorf("inside a string of arguments: got %q, %v", event.Files, err)
	}
}

func TestParseReadsAnEditorsRootAsTheURIPathThatItIs(t *testing.T) {
	const payload = `{"hook_event_name":"preToolUse","tool_name":"Write","workspace_roots":["/c:/site","/c:/app"],` +
		`"tool_input":{"file_path":"c:/app/a.go"}}`
	event, err := hook.Parse(session.Cursor, payload)
	if want := filepath.FromSlash("c:/app"); err != nil || event.Dir != want {
		t.Errorf("got %q, %v; want %q", event.Dir, err, want)
	}
}
