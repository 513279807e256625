//go:build linux

package agents

import (
	"github.com/tandem/tandem/e2e/agents/model"
)

// claude is Claude Code, whose sandbox is off unless the user switches it on.
type claude struct{ sandboxed bool }

func (c claude) name() string {
	if c.sandboxed {
		return "claude-sandboxed"
	}
	return "claude"
}

func (claude) kind() string    { return "claude-code" }
func (claude) program() string { return "claude" }

func (c claude) configure(p *project) []string {
	if c.sandboxed {
		// A command that fails in the sandbox must not get a second try outside it.
		sandbox := object{"enabled": true, "failIfUnavailable": true, "allowUnsandboxedCommands": false}
		// The user has also allowed the project's build script, with which one test tries the sandbox's limits.
		permissions := object{"allow": []string{"Bash(sh build.sh)"}}
		p.home.Write(".claude/settings.json", toJSON(object{"sandbox": sandbox, "permissions": permissions}))
	}
	return []string{
		"ANTHROPIC_BASE_URL=" + p.model.URL,
		"ANTHROPIC_API_KEY=dummy",
		"DISABLE_TELEMETRY=1",
		"DISABLE_ERROR_REPORTING=1",
		"DISABLE_AUTOUPDATER=1",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
	}
}

// trust stores the user's yes to the question about the folder.
func (claude) trust(p *project) {
	projects := object{p.repo.Dir: object{"hasTrustDialogAccepted": true}}
	p.home.Write(".claude.json", toJSON(object{"projects": projects}))
}

func (claude) headless(prompt string) []string {
	return []string{"-p", prompt, "--output-format", "stream-json", "--verbose"}
}

func (c claude) resume(conversation, prompt string) []string {
	return append(c.headless(prompt), "--resume", conversation)
}

func (c claude) fork(conversation, prompt string) []string {
	return append(c.resume(conversation, prompt), "--fork-session")
}

func (claude) conversationField() string { return "session_id" }

func (claude) shell(command string) model.Call {
	return model.Call{Tool: "Bash", Arguments: model.Arguments{"command": command}}
}

func (claude) edit(path, from, to string) []model.Call {
	return []model.Call{
		{Tool: "Read", Arguments: model.Arguments{"file_path": path}},
		{Tool: "Edit", Arguments: model.Arguments{"file_path": path, "old_string": from, "new_string": to}},
	}
}

func (claude) mcp(tool string, arguments model.Arguments) model.Call {
	return model.Call{Tool: "mcp__tandem__" + tool, Arguments: arguments}
}

func (claude) delegate(prompt string) model.Call {
	return model.Call{Tool: "Agent", Arguments: model.Arguments{
		"description": "review", "prompt": prompt, "subagent_type": "general-purpose", "run_in_background": false,
	}}
}
