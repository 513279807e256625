//go:build linux

package agents

import (
	"bufio"
	"fmt"

	"github.com/tidwall/gjson"

	"github.com/tandem/tandem/e2e/agents/model"
)

// codex is Codex with its default sandbox and its default model, which calls every tool from a script.
type codex struct {
	// confined keeps td and git in the sandbox. Set-up's rules let their plain commands out of it,
	// but not one with a redirection, for example, and a user may do without the rules.
	confined bool
}

func (c codex) name() string {
	if c.confined {
		return "codex-confined"
	}
	return "codex"
}

func (codex) kind() string    { return "codex" }
func (codex) program() string { return "codex" }

const codexConfig = `model_provider = "scripted"
check_for_update_on_startup = false
web_search = "disabled"

[model_providers.scripted]
name = "scripted"
base_url = "%s/v1"
env_key = "SCRIPTED_KEY"
wire_api = "responses"

[analytics]
enabled = false

[feedback]
enabled = false

[features]
apps = false
plugins = false
remote_plugin = false
daemon_updates = false
`

func (codex) configure(p *project) []string {
	p.home.Write(".codex/config.toml", fmt.Sprintf(codexConfig, p.model.URL))
	return []string{"SCRIPTED_KEY=dummy"}
}

// trust stores what the terminal stores when the user trusts the folder, and then the hooks.
func (c codex) trust(p *project) {
	c.trustFolder(p)
	for _, hook := range c.listHooks(p) {
		state := fmt.Sprintf("\n[hooks.state.%q]\ntrusted_hash = %q\n", hook.Get("key"), hook.Get("currentHash"))
		p.appendTo(p.home.Path(".codex/config.toml"), state)
	}
}

func (codex) trustFolder(p *project) {
	p.appendTo(p.home.Path(".codex/config.toml"), fmt.Sprintf("\n[projects.%q]\ntrust_level = \"trusted\"\n", p.repo.Dir))
}

// listHooks asks Codex for the project's hooks, since only it knows the hash under which it trusts each.
func (codex) listHooks(p *project) []gjson.Result {
	server := p.repo.With(p.variables...).Command(p.agentPath(), "app-server")
	requests, err := server.StdinPipe()
	p.check(err)
	replies, err := server.StdoutPipe()
	p.check(err)
	p.check(server.Start())
	defer func() {
		_ = requests.Close()
		_ = server.Wait()
	}()

	client := object{"name": "tandem-tests", "version": "1"}
	fmt.Fprintln(requests, toJSON(object{"id": 1, "method": "initialize", "params": object{"clientInfo": client}}))
	fmt.Fprintln(requests, toJSON(object{"id": 2, "method": "hooks/list", "params": object{"cwds": []string{p.repo.Dir}}}))
	lines := bufio.NewScanner(replies)
	for lines.Scan() {
		reply := gjson.Parse(lines.Text())
		if reply.Get("id").Int() == 2 {
			return reply.Get("result.data.0.hooks").Array()
		}
	}
	p.t.Fatal("Codex ended without listing its hooks")
	return nil
}

func (codex) headless(prompt string) []string { return []string{"exec", "--json", prompt} }

func (codex) resume(conversation, prompt string) []string {
	return []string{"exec", "--json", "resume", conversation, prompt}
}

func (codex) fork(conversation, prompt string) []string {
	return []string{"exec", "--json", "fork", conversation, prompt}
}

func (codex) conversationField() string { return "thread_id" }

func (c codex) shell(command string) model.Call {
	if c.confined {
		command = "env " + command // matches no rule
	}
	// A login shell would take its PATH from the system's profile.
	arguments := object{"cmd": command, "login": false, "yield_time_ms": patience.Milliseconds()}
	return c.script("(await tools.exec_command(" + toJSON(arguments) + ")).output")
}

func (c codex) edit(path, from, to string) []model.Call {
	patch := fmt.Sprintf("*** Begin Patch\n*** Update File: %s\n@@\n-%s\n+%s\n*** End Patch\n", path, from, to)
	return []model.Call{c.script("await tools.apply_patch(" + toJSON(patch) + ")")}
}

func (c codex) mcp(tool string, arguments model.Arguments) model.Call {
	return c.script("await tools.mcp__tandem__" + tool + "(" + toJSON(arguments) + ")")
}

// script prints a JavaScript expression. Its first line keeps Codex from putting a slow script in the background.
func (codex) script(expression string) model.Call {
	options := toJSON(object{"yield_time_ms": patience.Milliseconds()})
	return model.Call{Tool: "exec", Input: "// @exec: " + options + "\ntext(" + expression + ")"}
}

func (codex) delegate(prompt string) model.Call {
	arguments := model.Arguments{"task_name": "review", "message": prompt}
	return model.Call{Namespace: "collaboration", Tool: "spawn_agent", Arguments: arguments}
}
