//go:build linux

package agents

import (
	"github.com/tandem/tandem/e2e/agents/model"
)

// openCode is OpenCode.
type openCode struct{}

func (openCode) name() string    { return "opencode" }
func (openCode) kind() string    { return "opencode" }
func (openCode) program() string { return "opencode" }

func (openCode) configure(p *project) []string {
	p.home.Write(".config/opencode/opencode.json", toJSON(object{
		"autoupdate":        false,
		"share":             "disabled",
		"model":             "scripted/model",
		"enabled_providers": []string{"scripted"},
		"provider": object{"scripted": object{
			"npm":     "@ai-sdk/openai-compatible",
			"options": object{"baseURL": p.model.URL + "/v1", "apiKey": "dummy"},
			"models":  object{"model": object{"limit": object{"context": 128_000, "output": 8000}}},
		}},
	}))
	return []string{
		"OPENCODE_DISABLE_AUTOUPDATE=1",
		"OPENCODE_DISABLE_MODELS_FETCH=1",
		"OPENCODE_DISABLE_LSP_DOWNLOAD=1",
		"OPENCODE_DISABLE_DEFAULT_PLUGINS=1",
		"OPENCODE_DISABLE_SHARE=1",
		"npm_config_offline=true", // or it keeps trying to fetch its library for plugins
	}
}

// trust has nothing to do: OpenCode trusts every folder.
func (openCode) trust(*project) {}

func (openCode) headless(prompt string) []string { return []string{"run", "--format", "json", prompt} }

func (o openCode) resume(conversation, prompt string) []string {
	return append(o.headless(prompt), "--session", conversation)
}

func (o openCode) fork(conversation, prompt string) []string {
	return append(o.resume(conversation, prompt), "--fork")
}

func (openCode) conversationField() string { return "sessionID" }

func (openCode) shell(command string) model.Call {
	return model.Call{Tool: "bash", Arguments: model.Arguments{"command": command, "description": "Run a command"}}
}

func (openCode) edit(path, from, to string) []model.Call {
	return []model.Call{
		{Tool: "read", Arguments: model.Arguments{"filePath": path}},
		{Tool: "edit", Arguments: model.Arguments{"filePath": path, "oldString": from, "newString": to}},
	}
}

func (openCode) mcp(tool string, arguments model.Arguments) model.Call {
	return model.Call{Tool: "tandem_" + tool, Arguments: arguments}
}

func (openCode) delegate(prompt string) model.Call {
	arguments := model.Arguments{"description": "review", "prompt": prompt, "subagent_type": "general"}
	return model.Call{Tool: "task", Arguments: arguments}
}
