//go:build linux

package agents

import (
	"github.com/tandem/tandem/e2e/agents/model"
)

// copilot is Copilot CLI, in the offline mode that lets it use a model of one's own.
//
// Copilot can allow all of td's commands or none, so set-up allows only the MCP
// tools, and tells the user which flag allows the commands.
type copilot struct{ withoutFlag bool }

func (copilot) name() string    { return "copilot" }
func (copilot) kind() string    { return "copilot" }
func (copilot) program() string { return "copilot" }

func (copilot) configure(p *project) []string {
	return []string{
		"COPILOT_OFFLINE=true", // also switches telemetry off
		"COPILOT_AUTO_UPDATE=false",
		"COPILOT_PROVIDER_BASE_URL=" + p.model.URL + "/v1",
		"COPILOT_PROVIDER_API_KEY=dummy",
		"COPILOT_MODEL=gpt-4.1",
	}
}

// trust stores the user's yes to the question about the folder.
func (copilot) trust(p *project) {
	p.home.Write(".copilot/config.json", toJSON(object{"trustedFolders": []string{p.repo.Dir}}))
}

func (c copilot) headless(prompt string) []string {
	args := []string{"-p", prompt, "--output-format", "json", "--no-ask-user"}
	if c.withoutFlag {
		return args
	}
	return append(args, "--allow-tool=shell(td:*)")
}

func (c copilot) resume(conversation, prompt string) []string {
	return append(c.headless(prompt), "--resume="+conversation)
}

func (copilot) conversationField() string { return "sessionId" }

func (copilot) shell(command string) model.Call {
	// After initial_wait, Copilot would put a slow command in the background.
	arguments := model.Arguments{"command": command, "description": "Run a command", "initial_wait": patience.Seconds()}
	return model.Call{Tool: "bash", Arguments: arguments}
}

func (copilot) edit(path, from, to string) []model.Call {
	return []model.Call{{Tool: "edit", Arguments: model.Arguments{"path": path, "old_str": from, "new_str": to}}}
}

func (copilot) mcp(tool string, arguments model.Arguments) model.Call {
	return model.Call{Tool: "tandem-" + tool, Arguments: arguments}
}

func (copilot) delegate(prompt string) model.Call {
	return model.Call{Tool: "task", Arguments: model.Arguments{
		"name": "review", "description": "review", "prompt": prompt, "agent_type": "general-purpose", "mode": "sync",
	}}
}
