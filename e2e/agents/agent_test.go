//go:build linux

package agents

import (
	"encoding/json"
	"testing"

	"github.com/tandem/tandem/e2e/agents/model"
)

// An agent is how the tests drive one maker's program. Its permissions come
// from `td setup --permissions` and the launcher, but for one flag of Copilot's.
type agent interface {
	// name is for subtests, kind is what `td setup` takes, and program is the name of the executable.
	name() string
	kind() string
	program() string

	// configure points the agent at the project's model, with a dummy key, and switches telemetry and
	// updates off. It writes in the scratch home, and returns the variables that the agent needs.
	configure(p *project) []string
	// trust takes the steps that `td setup` leaves to the user.
	trust(p *project)

	// headless is the command line that answers one prompt and prints JSON events.
	headless(prompt string) []string
	// resume is like headless, for a conversation that has ended.
	resume(conversation, prompt string) []string
	// conversationField is the member of those events that holds the conversation's id.
	conversationField() string

	// shell, edit and mcp are the agent's tools. An edit replaces a line, and some agents must read the file first.
	shell(command string) model.Call
	edit(path, from, to string) []model.Call
	mcp(tool string, arguments model.Arguments) model.Call
}

// fiveAgents is each agent as it is installed by default.
func fiveAgents() []agent { return []agent{codex{}, claude{}, gemini{}, openCode{}, copilot{}} }

// sandboxedAgents run td in a sandbox, from where it cannot see the agent's process.
func sandboxedAgents() []agent { return []agent{codex{confined: true}, claude{sandboxed: true}} }

func everyAgent() []agent { return append(fiveAgents(), sandboxedAgents()...) }

// forEach runs a test once for each of the agents.
func forEach[A agent](t *testing.T, agents []A, test func(*testing.T, A)) {
	t.Parallel()
	for _, a := range agents {
		t.Run(a.name(), func(t *testing.T) {
			t.Parallel()
			test(t, a)
		})
	}
}

// object is a JSON object in an agent's settings.
type object map[string]any

// toJSON panics on a value that JSON cannot hold, which is a mistake in the test.
func toJSON(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}
