package setup

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/internal/capture/model"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/session"
)

// Choices is what the user asked for, before the defaults are filled in.
type Choices struct {
	// Agents are names as the user typed them. With none, the agents that are found are set up.
	Agents []string
	Scope  Scope
	// AutoCapture switches auto-capture on. Backend counts only with it.
	AutoCapture bool
	Backend     model.Backend
	// Check asks whether the set-up is complete, and not for a change.
	Check bool
	// These are as in [Request].
	BriefingOnly, Permissions, Uninstall bool
}

// FullChoices is where td setup starts: everything, in the project's settings.
func FullChoices() Choices { return Choices{Scope: Project} }

// BriefingChoices is where td install-hooks starts: only Claude Code's briefing, in the user's settings.
func BriefingChoices() Choices {
	return Choices{Agents: []string{string(session.ClaudeCode)}, Scope: User, BriefingOnly: true}
}

// Request fills in the defaults. It calls find, which is usually [Place.Found], only if no agent was named.
func (c Choices) Request(find func() []session.Kind) (Request, error) {
	hosts, err := parseAgents(c.Agents)
	if err != nil {
		return Request{}, err
	}
	if len(hosts) == 0 {
		hosts = find()
	}
	if len(hosts) == 0 && !c.Uninstall {
		return Request{}, fault.New(fault.NotFound, "no coding agent was found").
			WithHint("name one: td setup %s", strings.Join(agent.Names(), "|"))
	}
	req := Request{
		Hosts:        hosts,
		Scope:        c.Scope,
		BriefingOnly: c.BriefingOnly,
		Permissions:  c.Permissions,
		Uninstall:    c.Uninstall,
	}
	if c.AutoCapture {
		req.Capture = cmp.Or(c.Backend, model.Hybrid)
	}
	// A plain check must not report auto-capture as a fault just because the user once switched it on.
	req.KeepCapture = c.Check && !c.AutoCapture
	return req, nil
}

// parseAgents reads agents' names, and drops the repeats.
func parseAgents(names []string) ([]session.Kind, error) {
	var kinds []session.Kind
	for _, name := range names {
		kind, err := agent.Parse(name)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(kinds, kind) {
			kinds = append(kinds, kind)
		}
	}
	return kinds, nil
}
