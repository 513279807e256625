package caller

import (
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/agent"
)

// LauncherVariable names the process that started an agent and waits for it.
const LauncherVariable = "TD_LAUNCHER"

// Env is a process's environment, as NAME=value.
type Env []string

// Get returns a variable's value. As for a new process, the last setting wins.
func (e Env) Get(name string) string {
	if name == "" {
		return ""
	}
	prefix := name + "="
	for _, pair := range slices.Backward(e) {
		if value, found := strings.CutPrefix(pair, prefix); found {
			return value
		}
	}
	return ""
}

// forcedName ignores space around the name, such as a file with CRLF line ends leaves there.
func (e Env) forcedName() string { return strings.TrimSpace(e.Get("TD_SESSION_ID")) }

// marksOf is the agent's variables as the environment has them, or "" if it has none.
func (e Env) marksOf(a agent.Agent) string {
	var marks strings.Builder
	for _, name := range a.Signs.Variables() {
		if value := e.Get(name); value != "" {
			marks.WriteString(name + "=" + value + "\n")
		}
	}
	kind, _, _ := strings.Cut(e.Get("AI_AGENT"), "_")
	if kind == string(a.Kind) {
		marks.WriteString("AI_AGENT")
	}
	return marks.String()
}
