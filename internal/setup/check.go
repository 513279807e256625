package setup

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/session"
)

// State is how far an agent is wired in.
type State string

// The states. Only Broken is a fault: the user may have chosen any of the others.
const (
	Absent       State = "absent"
	BriefingOnly State = "briefing_only"
	Complete     State = "complete"
	Broken       State = "broken"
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
	for _, h := range p.Found() {
		statuses = append(statuses, p.check(h))
	}
	return statuses
}

func (p Place) check(h session.Kind) Status {
	status := Status{Agent: h, State: Absent, Detail: "not set up", Fix: "td setup " + string(h)}
	for _, scope := range []Scope{Project, User} {
		if h == session.ClaudeCode && usesPlugin(p.files(h, scope).hooks) {
			return Status{Agent: h, State: Complete, Detail: "set up by the plugin"}
		}
		present := subscribed(p.files(h, scope).hooks, h)
		if len(present) == 0 {
			continue
		}
		plan, err := p.Plan(Request{Hosts: []session.Kind{h}, Scope: scope, KeepCapture: true})
		fix := fmt.Sprintf("td setup %s --scope %s", h, scope)
		if backend := p.captureIn(h, scope); backend != "" {
			fix += " --auto-capture --backend " + string(backend)
		}
		switch {
		case err != nil:
			return Status{h, Broken, err.Error(), fix}
		case len(plan.Changes) == 0:
			return Status{Agent: h, State: Complete, Detail: "set up for the " + string(scope)}
		case slices.Contains(present, agent.SessionEnd) || slices.Contains(present, agent.BeforeEdit):
			return Status{h, Broken, "missing or out of date: " + plan.Paths(), fix}
		}
		status = Status{h, BriefingOnly, "gets the briefing, but locks are not enforced", fix}
	}
	return status
}

// Paths lists the files that the plan changes.
func (plan *Plan) Paths() string {
	var paths []string
	for _, change := range plan.Changes {
		paths = append(paths, change.Path)
	}
	return strings.Join(paths, ", ")
}

func usesPlugin(settings string) bool {
	for plugin, enabled := range readJSON(settings).Get("enabledPlugins").Map() {
		if strings.HasPrefix(plugin, serverName+"@") && enabled.Bool() {
			return true
		}
	}
	return false
}
