package caller

import (
	"strings"

	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/internal/sys/environ"
)

// LauncherVariable names the process that started an agent and waits for it.
const LauncherVariable = "TD_LAUNCHER"

// RunnerVariable names the td run that started a worker or a reviewer. Each of those is an actor of its own, so
// an agent that started the run is not looked for among its ancestors.
const RunnerVariable = "TD_RUNNER"

// forcedName is the value of TD_SESSION_ID. It ignores space around the name, such as the carriage return
// that a settings file with CRLF line ends leaves there.
func forcedName(env environ.Env) string { return strings.TrimSpace(env.Get("TD_SESSION_ID")) }

// variablesOf joins an agent's variables, with the values that the environment has, into one text that can be
// compared. It is "" if the environment has none of them.
func variablesOf(a agent.Agent, env environ.Env) string {
	var marks strings.Builder
	for _, name := range a.Signs.Variables() {
		if value := env.Get(name); value != "" {
			marks.WriteString(name + "=" + value + "\n")
		}
	}
	// Several agents set AI_AGENT, each to a value that starts with its own name.
	kind, _, _ := strings.Cut(env.Get("AI_AGENT"), "_")
	if kind == string(a.Kind) {
		marks.WriteString("AI_AGENT")
	}
	return marks.String()
}
