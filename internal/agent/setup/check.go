package setup

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/internal/agent/setup/edit"
	"github.com/tandem/tandem/session"
)

// State is how far an agent is wired in.
type State string

// The states. Only Broken is a fault: the user may have chosen any of the others.
const (
	Absent       State = "absent"
	BriefingOnly State = "briefing_only"
	// Outdated is a set-up that works, but is not what this version would write.
	Outdated State = "outdated"
	Complete State = "complete"
	Broken   State = "broken"
)

// Status is the state of one agent's set-up.
type Status struct {
	Agent  session.Kind `json:"agent"`
	State  State        `json:"state"`
	Detail string       `json:"detail"`
	// Fix is the command that would complete it.
	Fix string `json:"fix,omitempty"`
}

// Check reports on each agent that is found, whichever scope it was set up in.
func (p Place) Check() []Status {
	var statuses []Status
	for _, kind := range p.Found() {
		statuses = append(statuses, p.check(agent.Of(kind)))
	}
	return statuses
}

func (p Place) check(a agent.Agent) Status {
	status := Status{Agent: a.Kind, State: Absent, Detail: "not set up", Fix: "td setup " + string(a.Kind)}
	for _, scope := range []Scope{Project, User} {
		wiring := p.wiring(a, scope)
		if usesPlugin(wiring) {
			return Status{Agent: a.Kind, State: Complete, Detail: "set up by the plugin"}
		}
		present := p.hookFile(a, scope).subscribed()
		if len(present) == 0 {
			continue
		}
		plan, err := p.Plan(Request{Hosts: []session.Kind{a.Kind}, Scope: scope, KeepCapture: true})
		fix := p.repeatCommand(a.Kind, scope)
		switch {
		case err != nil:
			return Status{a.Kind, Broken, err.Error(), fix}
		case len(plan.Changes) == 0:
			return Status{Agent: a.Kind, State: Complete, Detail: "set up for the " + string(scope)}
		case hasEveryPart(a, wiring, present):
			return Status{a.Kind, Outdated, "set up, but out of date: " + plan.Paths(), fix}
		case slices.Contains(present, agent.SessionEnd) || slices.Contains(present, agent.BeforeEdit):
			return Status{a.Kind, Broken, "missing or out of date: " + plan.Paths(), fix}
		}
		status = Status{a.Kind, BriefingOnly, "gets the briefing, but locks are not enforced", fix}
	}
	return status
}

// repeatCommand is the command that sets an agent up again, and leaves auto-capture as it is.
func (p Place) repeatCommand(kind session.Kind, scope Scope) string {
	command := fmt.Sprintf("td setup %s --scope %s", kind, scope)
	if backend := p.captureIn(kind, scope); backend != "" {
		command += " --auto-capture --backend " + string(backend)
	}
	return command
}

// hasEveryPart reports whether the hooks, the server and the instructions are all there, in whatever version.
func hasEveryPart(a agent.Agent, wiring agent.Wiring, subscribed []agent.Moment) bool {
	for _, moment := range agent.Coordination() {
		if a.Has(moment) && !slices.Contains(subscribed, moment) {
			return false
		}
	}
	lacksInstructions := wiring.Instructions.Path != "" && !hasInstructions(wiring.Instructions)
	return hasServer(wiring.Server) && !lacksInstructions
}

func hasInstructions(file agent.Instructions) bool {
	return edit.HasBlock(readText(file.Path)) || edit.HasBlock(readText(blockFile(file)))
}

// usesPlugin reports whether Tandem's plugin is switched on. It brings its own hooks and server.
func usesPlugin(wiring agent.Wiring) bool {
	if wiring.PluginList == "" {
		return false
	}
	for plugin, enabled := range readJSON(wiring.Hooks.Path).Get(wiring.PluginList).Map() {
		if strings.HasPrefix(plugin, agent.ServerName+"@") && enabled.Bool() {
			return true
		}
	}
	return false
}

// HookedBefore reports whether an agent's hooks were in place before a time, going by when their file last changed.
func (p Place) HookedBefore(kind session.Kind, when time.Time) bool {
	for _, scope := range []Scope{Project, User} {
		shared := p.hookFile(agent.Of(kind), scope)
		for _, file := range []hookFile{shared, shared.local()} {
			info, err := os.Stat(file.Path)
			if err == nil && !info.ModTime().After(when) && len(file.subscribed()) > 0 {
				return true
			}
		}
	}
	return false
}
