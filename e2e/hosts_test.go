//go:build unix

package e2e

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tandem/tandem/internal/tdtest"
)

// hostContract is one host's documented payloads, in which $DIR and $FILE are
// filled in, and the places in an answer that it reads.
type hostContract struct {
	name, hook   string
	process      tdtest.Kind
	conversation string

	start, beforeEdit, compact string
	// afterEdit is for a host that takes no context before a tool runs.
	afterEdit                 string
	decision, reason, context string
}

func hostContracts() []hostContract {
	const nested = "hookSpecificOutput."
	claudeBase := `{"session_id":"c1","transcript_path":"/t.jsonl","cwd":"$DIR","permission_mode":"default","hook_event_name":`
	claude := hostContract{
		name: "claude-code", hook: "claude-code", process: tdtest.Claude, conversation: "c1",
		start:      claudeBase + `"SessionStart","source":"compact"}`,
		beforeEdit: claudeBase + `"PreToolUse","tool_name":"Edit","tool_input":{"file_path":"$DIR/$FILE","old_string":"a","new_string":"b"},"tool_use_id":"t1"}`,
		compact:    claudeBase + `"PreCompact","trigger":"auto","custom_instructions":""}`,
		decision:   nested + "permissionDecision", reason: nested + "permissionDecisionReason", context: nested + "additionalContext",
	}
	codex := claude
	codex.name, codex.hook, codex.process = "codex", "codex", tdtest.Codex
	codex.beforeEdit = `{"session_id":"c1","transcript_path":null,"cwd":"$DIR","model":"m","turn_id":"1","hook_event_name":"PreToolUse",` +
		`"tool_name":"apply_patch","tool_input":{"command":"*** Begin Patch\n*** Add File: $FILE.new\n+x\n*** Update File: $FILE\n@@\n-a\n+b\n*** End Patch\n"}}`
	opencode := claude
	opencode.name, opencode.hook, opencode.process, opencode.conversation = "opencode", "opencode", tdtest.OpenCode, ""

	cursorBase := `{"conversation_id":"c1","generation_id":"g1","cursor_version":"2.5.17","workspace_roots":["$DIR"],"transcript_path":null,"hook_event_name":`
	cursorTool := `,"cwd":"","tool_name":"Write","tool_input":{"file_path":"$DIR/$FILE","content":"b"}`
	cursor := hostContract{
		name: "cursor", hook: "cursor", process: tdtest.Cursor, conversation: "c1",
		start:      cursorBase + `"sessionStart","session_id":"c1","composer_mode":"agent"}`,
		beforeEdit: cursorBase + `"preToolUse"` + cursorTool + `}`,
		afterEdit:  cursorBase + `"postToolUse"` + cursorTool + `,"tool_output":"{}"}`,
		compact:    cursorBase + `"preCompact","trigger":"auto"}`,
		decision:   "permission", reason: "agent_message", context: "additional_context",
	}

	stamped := `{"session_id":"c1","cwd":"$DIR","timestamp":"2026-01-02T03:04:05Z","hook_event_name":`
	geminiTool := `,"tool_name":"replace","tool_input":{"file_path":"$FILE","old_string":"a","new_string":"b"}`
	gemini := hostContract{
		name: "gemini", hook: "gemini", process: tdtest.Gemini,
		start:      stamped + `"SessionStart","source":"startup"}`,
		beforeEdit: stamped + `"BeforeTool"` + geminiTool + `}`,
		afterEdit:  stamped + `"AfterTool"` + geminiTool + `,"tool_response":{"llmContent":"done"}}`,
		compact:    stamped + `"PreCompress","trigger":"auto"}`,
		decision:   "decision", reason: "reason", context: nested + "additionalContext",
	}

	copilotTool := `,"tool_name":"Edit","tool_input":{"path":"$DIR/$FILE","old_str":"a","new_str":"b"}`
	copilot := hostContract{
		name: "copilot", hook: "copilot", process: tdtest.Copilot, conversation: "c1",
		start:      stamped + `"SessionStart","source":"new"}`,
		beforeEdit: stamped + `"PreToolUse"` + copilotTool + `}`,
		afterEdit:  stamped + `"PostToolUse"` + copilotTool + `,"tool_result":{"result_type":"success","text_result_for_llm":"done"}}`,
		compact:    stamped + `"PreCompact","trigger":"auto","custom_instructions":""}`,
		decision:   "permissionDecision", reason: "permissionDecisionReason", context: "additionalContext",
	}
	camelBase := `{"sessionId":"c1","timestamp":1767323045000,"cwd":"$DIR",`
	camelTool := `"toolName":"create","toolArgs":"{\"path\":\"$DIR/$FILE\",\"file_text\":\"b\"}"`
	camel := copilot
	camel.name, camel.start, camel.compact = "copilot in camel case", camelBase+`"source":"new"}`, camelBase+`"trigger":"auto"}`
	camel.beforeEdit, camel.afterEdit = camelBase+camelTool+`}`, camelBase+camelTool+`,"toolResult":{"resultType":"success"}}`

	contracts := []hostContract{claude, codex, opencode, cursor, gemini, copilot, camel}
	for _, guest := range []hostContract{cursor, copilot} {
		guest.name, guest.hook = guest.name+" running the hooks of claude-code", "claude-code"
		contracts = append(contracts, guest)
	}
	return contracts
}

func TestEveryHostsHooks(t *testing.T) {
	for _, c := range hostContracts() {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			repo := tdtest.NewRepo(t)
			mine, theirs := repo.Create("Parse dates"), repo.Create("Parse times")
			agent := repo.Agent(c.process, c.conversation)
			agent.TD("start", mine)
			agent.TD("lock", "own.go")
			other := repo.Worktree("other").Person()
			other.TD("start", theirs)
			other.TD("lock", "locked.go")
			other.TD("link", theirs, "busy.go")
			fire := func(payload, file string) tdtest.Result {
				t.Helper()
				payload = strings.NewReplacer("$DIR", repo.Path("."), "$FILE", file).Replace(payload)
				// Hooks set up for the user start outside the project.
				result := agent.In("..").Stdin(payload).TD("hook", c.hook)
				if strings.Contains(result.Stdout, `"allow"`) || result.Stderr != "" {
					t.Errorf("%s was answered with %s", payload, result)
				}
				return result
			}

			if briefing := fire(c.start, "").Get(c.context).Str; !strings.Contains(briefing, "# "+mine+": Parse dates") {
				t.Errorf("the briefing lacks the pack of the agent's issue:\n%s", briefing)
			}
			if denial := fire(c.beforeEdit, "locked.go"); denial.Get(c.decision).Str != "deny" || !strings.Contains(denial.Get(c.reason).Str, theirs) {
				t.Errorf("a locked file was answered with %s", denial)
			}
			if silence := fire(c.beforeEdit, "own.go"); silence.Stdout != "" {
				t.Errorf("the agent's own file was answered with %s", silence)
			}
			if files := repo.TD("files", mine, "--json").Get("#.file_path").Raw; !strings.Contains(files, `"own.go"`) || strings.Contains(files, "locked") {
				t.Errorf("the linked files are %s", files)
			}
			advice := fire(c.beforeEdit, "busy.go")
			if c.afterEdit != "" {
				advice = fire(c.afterEdit, "busy.go")
			}
			if !strings.Contains(advice.Get(c.context).Str, theirs) || advice.Get(c.decision).Exists() {
				t.Errorf("a file that another agent is on was answered with %s", advice)
			}
			fire(c.compact, "")
			if context := repo.TD("context", mine).Stdout; !strings.Contains(context, "Automatic checkpoint before compaction") {
				t.Errorf("no checkpoint in:\n%s", context)
			}
		})
	}
}

func TestSessionStartKeepsToTheHostsCap(t *testing.T) {
	t.Parallel()
	repo := tdtest.NewRepo(t)
	agent := repo.Agent(tdtest.Claude, "c1")
	long := strings.Repeat("очень длинно ", 2000)
	agent.TD("start", repo.Create("Parse dates", "--description", long))
	for n := range 10 {
		agent.TD("log", "--decision", fmt.Sprint("decision ", n, " ", long))
	}
	briefing := agent.Stdin(`{"hook_event_name":"SessionStart"}`).TD("ingest-hook").Get("hookSpecificOutput.additionalContext").Str
	if len(briefing) > 10_000 || strings.ContainsRune(briefing, utf8.RuneError) || !strings.Contains(briefing, "decision 9") {
		t.Errorf("%d bytes:\n%s", len(briefing), briefing)
	}
}

func TestALargeWriteIsCheckedToo(t *testing.T) {
	t.Parallel()
	repo := tdtest.NewRepo(t)
	repo.TD("lock", "data.json")
	payload := `{"hook_event_name":"PreToolUse","tool_name":"Write","tool_input":{"content":"` + strings.Repeat("x", 9<<20) + `","file_path":"data.json"}}`
	if got := repo.Agent(tdtest.Claude, "c1").Stdin(payload).TD("ingest-hook"); got.Get("hookSpecificOutput.permissionDecision").Str != "deny" {
		t.Errorf("got %s", got)
	}
}
