package agent

import (
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/sys/environ"
)

// Workplace is the workspace in which an agent is started, and what it has to write outside it.
type Workplace struct {
	Location
	// ReadFile returns a file's text, which is empty if it cannot be read.
	ReadFile func(path string) string
	// GitDirs are the directories that git writes in order to commit in the workspace.
	GitDirs []string
}

// Command is a program with its arguments, and the environment to start it in.
type Command struct {
	Args []string
	Env  []string
}

// ForWorkspace adapts a command that is to be started in a workspace.
//
// No command inherits TD_SESSION_ID, or all the agents that one named shell
// starts would be one session and share its locks.
//
// A known agent also gets the arguments that it needs there, and loses the variables
// of the agent that started it. If Claude Code starts Codex, say, Codex's commands must
// not be taken for Claude Code's. Any other command keeps the variables: a script that an
// agent starts is still that agent, and must not be able to approve that agent's work.
func (c Command) ForWorkspace(place Workplace) Command {
	dropped := []string{"TD_SESSION_ID"}
	args := c.Args

	at := programIndex(c.Args)
	if started, known := startedBy(c.Args[at]); known {
		dropped = append(dropped, everyAgentsVariables()...)
		if started.Launch != nil {
			added := started.Launch(c.Args[at+1:], place)
			args = slices.Concat(c.Args[:at+1], added, c.Args[at+1:])
		}
	}

	return Command{Args: args, Env: environ.Env(c.Env).Without(dropped...)}
}

// programIndex finds the program in a command line, looking through `env` and its settings.
func programIndex(args []string) int {
	if ProgramName(args[0]) != "env" {
		return 0
	}
	for i := 1; i < len(args); i++ {
		word := args[i]
		switch {
		case slices.Contains([]string{"-u", "--unset", "-C", "--chdir"}, word):
			i++ // The next word is this option's value.
		case !strings.HasPrefix(word, "-") && !strings.Contains(word, "="):
			return i + programIndex(args[i:])
		}
	}
	return 0
}

// startedBy finds the agent that a program starts.
func startedBy(program string) (Agent, bool) {
	for _, a := range All() {
		if slices.Contains(a.Signs.Programs, ProgramName(program)) {
			return a, true
		}
	}
	return Agent{}, false
}

func everyAgentsVariables() []string {
	// Several agents set these two, so they are not in any one agent's Signs.
	names := []string{"AI_AGENT", "CLAUDECODE"}
	for _, a := range All() {
		names = append(names, a.Signs.Variables()...)
	}
	return names
}
