package mcp_test

import (
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/tandem/tandem/internal/tdtest"
)

// Codex's sandboxed shell shows its thread and no process; its server, the reverse.
func TestCodexCannotApproveOverMCPWhatItsShellSubmitted(t *testing.T) {
	repo := tdtest.NewRepo(t)
	id := repo.Create("Parse dates")
	shell := repo.With("CODEX_THREAD_ID=thread-1")
	shell.TD("start", id)
	shell.TD("review", id)

	server := connect(t, repo.Agent(tdtest.Codex, ""))
	for _, c := range []struct {
		thread  string
		refused bool
	}{{"thread-1", true}, {"thread-2", false}} {
		result, err := server.CallTool(t.Context(), &sdk.CallToolParams{
			Meta: sdk.Meta{"threadId": c.thread}, Name: "task_approve", Arguments: args{"task_id": id},
		})
		if err != nil || result.IsError != c.refused {
			t.Fatalf("%s: got %v, %v; want refused=%t", c.thread, result.StructuredContent, err, c.refused)
		}
	}
}
