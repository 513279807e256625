package agent

import (
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/sys/environ"
)

// ChildEnv is what a supervised agent inherits: everything but the variables that say who, or where, its starter is.
// With them it would be taken for the agent that ran `td run`, and some agents refuse to start inside themselves.
func ChildEnv(env []string) []string {
	dropped := append(everyAgentsVariables(), "TD_SESSION_ID", "TD_LAUNCHER", "TD_WORK_DIR")
	for _, a := range All() {
		dropped = append(dropped, a.Headless.Nesting...)
	}
	return environ.Env(env).Without(dropped...)
}

// BilledKey names the variables of an environment that hold an API key which the agent would use. It is "" if there
// is none. The zero Agent stands for a command of the user's, which may start any agent.
func (a Agent) BilledKey(env []string) string {
	names := a.Headless.Keys
	if a.Kind == "" {
		for _, known := range All() {
			names = append(names, known.Headless.Keys...)
		}
	}
	var set []string
	for _, name := range names {
		if environ.Env(env).Get(name) != "" && !slices.Contains(set, name) {
			set = append(set, name)
		}
	}
	return strings.Join(set, " or ")
}
