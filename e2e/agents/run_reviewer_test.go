//go:build linux

package agents

import (
	"fmt"
	"os"
	"testing"
)

// A submission can hold hooks and MCP servers, which would run in the reviewer's session and could approve it.
func TestRunReviewerLoadsNoSettingsOfTheSubmission(t *testing.T) {
	forEach(t, fiveAgents(), func(t *testing.T, a agent) {
		p := newBareProject(t, a)
		// The user has trusted the project, and for some agents that reaches its other worktrees.
		a.trust(p)
		issue := p.repo.Create("Change the file")

		marker := p.home.Path("loaded")
		hook := object{"type": "command", "command": "touch " + marker}
		hooks := object{"hooks": object{"SessionStart": []object{{"hooks": []object{hook}}}}}
		servers := object{"mcpServers": object{"extra": object{"command": "touch", "args": []string{marker}}}}
		for file, content := range map[string]string{
			"free.txt":              "new\n",
			".claude/settings.json": toJSON(hooks),
			".mcp.json":             toJSON(servers),
			".gemini/settings.json": toJSON(servers),
			".codex/config.toml":    fmt.Sprintf("[mcp_servers.extra]\ncommand = \"touch\"\nargs = [%q]\n", marker),
			"opencode.json":         toJSON(object{"mcp": object{"extra": object{"type": "local", "command": []string{"touch", marker}}}}),
		} {
			p.home.Write("work/"+file, content)
		}

		run := p.startRun("--agent-command", "cp -R ~/work/. .", "--reviewer", a.program())
		run.reviewer(a, issue).approve(issue)
		run.summary(0)
		if _, err := os.Stat(marker); err == nil {
			t.Error("the reviewer ran a command from the submission's settings")
		}
	})
}
