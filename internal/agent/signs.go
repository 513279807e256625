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
	// Markers are variables that it sets for its commands, and whose values say nothing more.
	Markers []string
	// Conversation is the variable that holds the conversation's id, if it has one.
	Conversation string
	// PID is the variable that holds the id of its process, if it has one.
	PID string
	// Imitated says that other agents set its variables too, so theirs are looked for first.
	Imitated bool
}

// Variables lists every variable that the agent sets for its commands.
func (s Signs) Variables() []string {
	names := slices.Concat([]string{s.Conversation, s.PID}, s.Markers)
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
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
	name := strings.TrimPrefix(filepath.Base(path), ".")
	for _, extension := range []string{".exe", ".cmd", ".js", ".mjs"} {
		name = strings.TrimSuffix(name, extension)
	}
	return name
}
