//go:build linux

package agents

import (
	"path/filepath"

	"github.com/tandem/tandem/e2e/agents/model"
)

// gemini is Gemini CLI.
type gemini struct{}

func (gemini) name() string    { return "gemini" }
func (gemini) kind() string    { return "gemini" }
func (gemini) program() string { return "gemini" }

func (gemini) configure(p *project) []string {
	p.home.Write(".gemini/settings.json", toJSON(object{
		"general":   object{"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
		"privacy":   object{"usageStatisticsEnabled": false},
		"telemetry": object{"enabled": false},
		"security":  object{"auth": object{"selectedType": "gemini-api-key"}},
	}))
	// With no model named, Gemini CLI first asks one model which other model to ask.
	return []string{"GOOGLE_GEMINI_BASE_URL=" + p.model.URL, "GEMINI_API_KEY=dummy", "GEMINI_MODEL=gemini-2.5-pro"}
}

// trust trusts the folder above the repository, because trust in the repository does not reach the workspaces beside it.
func (gemini) trust(p *project) {
	p.home.Write(".gemini/trustedFolders.json", toJSON(object{filepath.Dir(p.repo.Dir): "TRUST_FOLDER"}))
}

func (gemini) headless(prompt string) []string { return []string{"-p", prompt, "-o", "stream-json"} }

func (g gemini) resume(conversation, prompt string) []string {
	return append(g.headless(prompt), "--resume", conversation)
}

func (gemini) conversationField() string { return "session_id" }

func (gemini) shell(command string) model.Call {
	return model.Call{Tool: "run_shell_command", Arguments: model.Arguments{"command": command}}
}

func (gemini) edit(path, from, to string) []model.Call {
	arguments := model.Arguments{"file_path": path, "instruction": "Change the line.", "old_string": from, "new_string": to}
	return []model.Call{{Tool: "replace", Arguments: arguments}}
}

func (gemini) mcp(tool string, arguments model.Arguments) model.Call {
	return model.Call{Tool: "mcp_tandem_" + tool, Arguments: arguments}
}
