package agent

import (
	"path/filepath"
	"slices"
	"strings"
)

// Signs are how an agent shows itself to the commands that it runs.
type Signs struct {
	// Programs are the names of its processes. The first is the command that starts it.
	Programs []string
	// Aliases are names that its processes share with other programs. They count
	// only where something else says that this agent is calling.
	Aliases []string
	// InstallDir names a directory on the path of its script, for a script whose own name says nothing.
	InstallDir string
	// Editor starts the name of each process of its editor, whose terminals people use too.
	Editor string
	// SandboxProgram is the name under which it runs its own program again, to confine one command.
	// That process ends with the command, so it must not be taken for the agent's.
	SandboxProgram string
	// ServerFlag marks the background process that runs the conversations of all its terminals.
	ServerFlag string
	// DirFlags make a terminal work in another directory than its own.
	DirFlags []string
	// NotTerminal are its subcommands that never use that server.
	NotTerminal []string
	// ForkFlag starts it as a fork of the conversation that one of the ResumeFlags names.
	ForkFlag    string
	ResumeFlags []string

	// Markers are variables that it sets for its commands. Their values do not matter.
	Markers []string
	// WeakMarker is a variable that its editor extension also sets in people's terminals, so it counts only
	// for a command that has no terminal.
	WeakMarker string
	// Conversation is the variable that holds the conversation's id, if it has one.
	Conversation string
	// FromPlugin says that Tandem's own plugin sets Conversation, for shells and hooks alike.
	// The first release's plugin does not.
	FromPlugin bool
	// Root is the variable that holds, for a sub-agent too, the id of the conversation at the top.
	Root string
	// SubAgentsAnonymous says that in a sub-agent's shell, Conversation has the sub-agent's own id, and no
	// variable names its parent.
	SubAgentsAnonymous bool
	// PID is the variable that holds the id of its process, if it has one.
	PID string
	// Imitated says that other agents set its variables too, so theirs are looked for first.
	Imitated bool
}

// Variables lists every variable that the agent sets for its commands.
func (s Signs) Variables() []string {
	names := slices.Concat([]string{s.Conversation, s.Root, s.PID}, s.Markers)
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// ForkedFrom reports whether a command line starts the agent as a fork of another conversation, and of which.
// The parent is empty if the line does not name it.
func (s Signs) ForkedFrom(arguments []string) (parent string, forked bool) {
	if s.ForkFlag == "" || !slices.Contains(arguments, s.ForkFlag) {
		return "", false
	}
	return valueOf(s.ResumeFlags, arguments), true
}

// WorkDir is where a process works, given its own directory and its command line.
func (s Signs) WorkDir(own string, arguments []string) string {
	given := valueOf(s.DirFlags, arguments)
	if filepath.IsAbs(given) {
		return given
	}
	return filepath.Join(own, given)
}

// valueOf finds the value of any of the flags, or "".
func valueOf(flags, arguments []string) string {
	for i, argument := range arguments {
		flag, value, joined := strings.Cut(argument, "=")
		if !slices.Contains(flags, flag) {
			continue
		}
		if joined {
			return value
		}
		if i+1 < len(arguments) && !strings.HasPrefix(arguments[i+1], "-") {
			return arguments[i+1]
		}
	}
	return ""
}

// ByEvidence lists the agents in the order in which their variables are to be believed.
func ByEvidence() []Agent {
	var distinct, imitated []Agent
	for _, a := range All() {
		if a.Signs.Imitated {
			imitated = append(imitated, a)
		} else {
			distinct = append(distinct, a)
		}
	}
	return append(distinct, imitated...)
}

// ProgramName reduces the path of an executable or a script to the form that [Signs.Programs] has.
func ProgramName(path string) string {
	name := strings.ToLower(strings.TrimPrefix(filepath.Base(path), "."))
	for _, extension := range []string{".exe", ".cmd", ".js", ".mjs"} {
		name = strings.TrimSuffix(name, extension)
	}
	return name
}
