package hook_test

import (
	"reflect"
	"testing"

	"github.com/tandem/tandem/internal/hook"
	"github.com/tandem/tandem/internal/host"
)

func TestParseFindsEditedFiles(t *testing.T) {
	const patch = `"*** Begin Patch\r\n*** Update File: a.go\r\n*** Move to: b c.go\n@@\n+*** Add File: not.go\n*** Delete File: d.go\n*** End Patch"`
	patched := []string{"a.go", "b c.go", "d.go"}
	for _, c := range []struct {
		host    host.Host
		payload string
		want    []string
	}{
		{host.ClaudeCode, `{"hook_event_name":"PreToolUse","tool_name":"NotebookEdit","tool_input":{"notebook_path":"/r/a.ipynb"}}`, []string{"/r/a.ipynb"}},
		{host.ClaudeCode, `{"hook_event_name":"PreToolUse","tool_name":"Read","tool_input":{"file_path":"/r/a.go"}}`, nil},
		{host.ClaudeCode, `{"hook_event_name":"PreToolUse","tool_name":"Edit","tool_input":{"file_path":7}}`, nil},
		{host.Codex, `{"hook_event_name":"PreToolUse","tool_name":"apply_patch","tool_input":{"command":` + patch + `}}`, patched},
		{host.Codex, `{"hook_event_name":"PreToolUse","tool_name":"apply_patch","tool_input":{"command":["apply_patch",` + patch + `]}}`, patched},
		{host.Copilot, `{"hook_event_name":"PreToolUse","tool_name":"Edit","tool_input":` + patch + `}`, patched},
		{host.Copilot, `{"toolName":"edit","toolArgs":"{\"path\":\"/r/a.go\"}"}`, []string{"/r/a.go"}},
		{host.Copilot, `{"toolName":"str_replace_editor","toolArgs":{"command":"view","path":"/r/a.go"}}`, nil},
		{host.Cursor, `{"hook_event_name":"preToolUse","tool_name":"Delete","tool_input":{"path":"/r/a.go"}}`, []string{"/r/a.go"}},
	} {
		if got, err := hook.Parse(c.host, c.payload); err != nil || !reflect.DeepEqual(got.Files, c.want) {
			t.Errorf("%s: got %q, %v; want %q", c.payload, got.Files, err, c.want)
		}
	}
}

func TestParseFindsWhatWasSaid(t *testing.T) {
	for _, c := range []struct {
		host    host.Host
		payload string
		want    host.Moment
	}{
		{host.ClaudeCode, `{"hook_event_name":"UserPromptSubmit","prompt":"said"}`, host.Prompt},
		{host.ClaudeCode, `{"hook_event_name":"Stop","last_assistant_message":"said"}`, host.Reply},
		{host.ClaudeCode, `{"hook_event_name":"PostToolUse","tool_name":"Bash","tool_response":{"stdout":"","stderr":"said"}}`, host.ToolResult},
		{host.Codex, `{"hook_event_name":"PostToolUse","tool_name":"Bash","tool_response":"said","transcript_path":null}`, host.ToolResult},
		{host.Cursor, `{"hook_event_name":"afterAgentResponse","text":"said"}`, host.Reply},
		{host.Cursor, `{"hook_event_name":"postToolUse","tool_name":"Shell","tool_output":"{\"exitCode\":0,\"output\":\"said\"}"}`, host.ToolResult},
		{host.Gemini, `{"hook_event_name":"AfterAgent","prompt":"asked","prompt_response":"said"}`, host.Reply},
		{host.Gemini, `{"hook_event_name":"AfterTool","tool_name":"run_shell_command","tool_response":{"llmContent":"said"}}`, host.ToolResult},
		{host.Copilot, `{"hook_event_name":"PostToolUse","tool_name":"Bash","tool_result":{"text_result_for_llm":"said"}}`, host.ToolResult},
		{host.Copilot, `{"sessionId":"s","prompt":"said"}`, host.Prompt},
	} {
		if got, err := hook.Parse(c.host, c.payload); err != nil || got.Moment != c.want || got.Text != "said" {
			t.Errorf("%s: got %+v, %v", c.payload, got, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`{"hook_event_name":"PreToolUse","tool_name":"Edit","tool_input":{"command":[]},"workspace_roots":[1]}`)
	f.Fuzz(func(t *testing.T, payload string) {
		for _, h := range host.All() {
			event, _ := hook.Parse(h, payload)
			if len(event.Files) > 0 && event.Moment != host.BeforeEdit && event.Moment != host.AfterEdit {
				t.Errorf("%s has files", event.Moment)
			}
		}
	})
}
