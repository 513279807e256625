package mcp_test

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tandem/tandem/internal/tdtest"
)

func TestCodexKinCannotApproveOverMCP(t *testing.T) {
	t.Parallel()
	repo := tdtest.NewRepo(t)
	id := repo.Create("Parse dates")
	shell := repo.With("CODEX_THREAD_ID=author")
	shell.TD("start", id)
	shell.TD("review", id)
	shell.With("CODEX_THREAD_ID=known-child", "CODEX_SESSION_ID=author").TD("whoami")

	forkedFrom := func(parent string) map[string]any { return map[string]any{"forked_from_thread_id": parent} }
	server := connect(t, repo.Agent(tdtest.Codex, ""))
	for _, c := range []struct {
		who     string
		meta    sdk.Meta
		refused bool
	}{
		{"a sub-agent", sdk.Meta{"threadId": "child", "sessionId": "author"}, true},
		{"a sub-agent whose shell named its parent", sdk.Meta{"threadId": "known-child"}, true},
		{"a fork", sdk.Meta{"threadId": "fork", "sessionId": "fork", "x-codex-turn-metadata": forkedFrom("author")}, true},
		{"a stranger's sub-agent", sdk.Meta{"threadId": "b", "sessionId": "a", "x-codex-turn-metadata": forkedFrom("a")}, false},
	} {
		call := &sdk.CallToolParams{Meta: c.meta, Name: "task_approve", Arguments: args{"task_id": id}}
		result, err := server.CallTool(t.Context(), call)
		if err != nil || result.IsError != c.refused {
			t.Fatalf("%s: got %v, %v; want refused=%t", c.who, result, err, c.refused)
		}
	}
	if got := repo.TD("show", id, "--json").Get("review_history.0.independence").Str; got != "independent" {
		t.Errorf("the stranger's sub-agent approved as %q", got)
	}
}

func TestOpenCodesPluginSaysWhichConversationCalls(t *testing.T) {
	t.Parallel()
	host := tdtest.NewRepo(t).Agent(tdtest.OpenCode, "first")
	first := host.TD("whoami", "--json").Get("session").Str
	second := host.With("OPENCODE_SESSION_ID=second").TD("whoami", "--json").Get("session").Str

	server := connect(t, host)
	server.call("briefing", args{"_conversation": "first"}, "session", first)
	server.call("briefing", args{"_conversation": "second"}, "session", second)
}

// Cursor gives its variables to the agent's shells alone, so the server and the hooks are known by their ancestors.
func TestCursorIsOneAgentUnderEachOfItsNames(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		name    string
		process []string
		flags   []string
	}{
		{"the editor on Linux", []string{"cursor"}, nil},
		{"the editor on macOS", []string{"Cursor"}, nil},
		{"its helper", []string{"Cursor Helper (Plugin)"}, nil},
		{"the command line", []string{"node", "/opt/cursor-agent/versions/2026.12/index.js"}, nil},
		{"the command line as agent", []string{"agent"}, []string{"--host", "cursor"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			repo := tdtest.NewRepo(t)
			id := repo.Create("Parse dates")
			cursor := repo.Launch(c.process[0], c.process[1:]...)
			chat := func(id string) tdtest.Shell { return cursor.With("CURSOR_AGENT=1", "CURSOR_CONVERSATION_ID="+id) }
			edit := func(chat string) string {
				payload := `{"hook_event_name":"preToolUse","conversation_id":"` + chat +
					`","tool_name":"Write","tool_input":{"file_path":"a.txt"}}`
				return cursor.Stdin(payload).TD("hook", "cursor").Get("permission").Str
			}
			server := connect(t, cursor, c.flags...)
			refusesApproval := func(when string) {
				if got := server.try("task_approve", args{"task_id": id}); got.Get("error.code").Str != "cannot_self_approve" {
					t.Errorf("%s, task_approve answered %s", when, got)
				}
			}

			chat("first").TD("start", id)
			server.call("file_lock", args{"patterns": []string{"a.txt"}})
			if own, other := edit("first"), edit("second"); own != "" || other != "deny" {
				t.Errorf("the locking chat's edit got %q, and another chat's %q", own, other)
			}
			chat("first").TD("review", id)
			refusesApproval("right after the submission")
			chat("second").TD("usage")
			refusesApproval("with a second chat, when either may be calling")
			chat("second").TD("approve", id)
		})
	}
}

func TestAnEditorsHelpersAreOneProcess(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("only Linux names a process after a symbolic link")
	}
	repo := tdtest.NewRepo(t)
	helper := filepath.Join(t.TempDir(), "Cursor Helper")
	if err := os.Symlink("/bin/sh", helper); err != nil {
		t.Fatal(err)
	}
	editor := repo.Launch("Cursor")
	chat := editor.With("CURSOR_AGENT=1", "CURSOR_CONVERSATION_ID=first")
	// The exit keeps the helper there as td's parent.
	session := chat.Must(helper, "-c", "td whoami --json; exit").Get("session").Str
	connect(t, editor).call("briefing", nil, "session", session)
}
