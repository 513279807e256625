// Package agent describes each coding agent that Tandem knows: how it is
// recognised, wired in, launched and read. Each agent has one file, and one
// line in [All].
//
// The package holds descriptions and pure functions only. Every command loads
// it, so it does no work at start-up and imports little.
package agent

import (
	"strings"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/session"
)

// Agent is what Tandem knows of one coding agent.
type Agent struct {
	// Kind is the name that sessions record, and that `td setup` and `td hook` take.
	Kind session.Kind
	// Title is the name that its makers use, for messages.
	Title string
	// Wire says what `td setup` keeps in its settings.
	Wire func(Location) Wiring
	// Launch returns the arguments to put in front of the user's own, when the agent is started in a
	// workspace. It is nil for an agent that needs none.
	Launch func(args []string, place Workplace) []string
	// Headless is how `td run` starts it and reads it.
	Headless Headless
	// Signs tell that a command was run by this agent.
	Signs Signs
	// Client is how it shows itself to the MCP server.
	Client Client
	// Dialect is where its hooks' payloads and answers differ from the others'.
	Dialect Dialect
	// Events are the hook events that Tandem has a use for.
	Events []Event
}

// All lists the agents, in the order in which they are shown.
func All() []Agent {
	return []Agent{
		claudeCode(),
		codex(),
		cursor(),
		gemini(),
		copilot(),
		openCode(),
	}
}

// Of returns the agent of a kind. For a kind that is no agent, such as a
// terminal, it returns the zero Agent, which has no signs and no events.
func Of(kind session.Kind) Agent {
	for _, a := range All() {
		if a.Kind == kind {
			return a
		}
	}
	return Agent{}
}

// Kinds lists the agents' kinds.
func Kinds() []session.Kind {
	var kinds []session.Kind
	for _, a := range All() {
		kinds = append(kinds, a.Kind)
	}
	return kinds
}

// Names lists the agents' names.
func Names() []string {
	var names []string
	for _, a := range All() {
		names = append(names, string(a.Kind))
	}
	return names
}

// Parse reads an agent's name, in any letter case.
func Parse(name string) (session.Kind, error) {
	found := Of(session.Kind(strings.ToLower(name)))
	if found.Kind == "" {
		return "", fault.New(fault.Usage, "unknown agent %q", name).
			WithHint("the agents are %s", strings.Join(Names(), ", "))
	}
	return found.Kind, nil
}
