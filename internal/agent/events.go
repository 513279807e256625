package agent

import (
	"slices"
	"strings"
	"time"
)

// Timeout is how long an agent is asked to wait for a hook, unless it allows less.
const Timeout = 10 * time.Second

// Moment is a point in an agent's work, whatever the agent calls it.
type Moment string

// The moments that Tandem acts on.
const (
	SessionStart Moment = "session_start"
	BeforeEdit   Moment = "before_edit"
	// AfterEdit exists only for agents that cannot pass a note along before a tool runs.
	AfterEdit Moment = "after_edit"
	// BeforeServerCall exists only for agents that do not tell an MCP server which conversation calls it.
	BeforeServerCall Moment = "before_server_call"
	BeforeCompact    Moment = "before_compact"
	SessionEnd       Moment = "session_end"

	Prompt     Moment = "prompt"
	Reply      Moment = "reply"
	ToolResult Moment = "tool_result"
)

// Coordination lists the moments that briefings, locks and checkpoints need.
func Coordination() []Moment {
	return []Moment{SessionStart, BeforeEdit, AfterEdit, BeforeCompact, SessionEnd}
}

// Capture lists the moments that auto-capture needs.
func Capture() []Moment {
	return []Moment{Prompt, Reply, ToolResult, BeforeCompact}
}

// Event is how one agent announces a moment.
type Event struct {
	Moment Moment
	// Name is the agent's own name for the event.
	Name string
	// Tools are the agent's names for the tools that it fires on. Other events have none.
	Tools []string
	// Limit is the longest that the agent will wait for this hook, where that is less than [Timeout].
	Limit time.Duration
	// Extra marks an event that improves [Coordination] but is not required for it. It is subscribed to
	// whenever all of those moments are.
	Extra bool
}

// Hook is one entry in an agent's settings. It can serve several moments.
type Hook struct {
	// Event is the agent's own name for the event.
	Event string
	// Tools are the agent's names for the tools that it fires on. Other events have none.
	Tools   []string
	Timeout time.Duration
}

// Matcher is Tools in the form that every agent's settings take. It is empty if there are none.
func (h Hook) Matcher() string { return strings.Join(h.Tools, "|") }

// Hooks lists the entries that subscribe the agent to these moments: one for
// each event, in a fixed order. Moments that the agent does not have are left out.
func (a Agent) Hooks(moments ...Moment) []Hook {
	var hooks []Hook
	leftOut := func(moment Moment) bool { return !slices.Contains(moments, moment) }
	coordinates := !slices.ContainsFunc(Coordination(), leftOut)
	for _, event := range a.Events {
		comesAlong := event.Extra && coordinates
		if leftOut(event.Moment) && !comesAlong {
			continue
		}
		shared := slices.IndexFunc(hooks, func(hook Hook) bool { return hook.Event == event.Name })
		if shared >= 0 {
			hooks[shared].Tools = slices.Concat(hooks[shared].Tools, event.Tools)
			continue
		}
		hooks = append(hooks, Hook{Event: event.Name, Tools: event.Tools, Timeout: a.Timeout(event.Moment)})
	}
	return hooks
}

// Has reports whether the agent has an event for the moment.
func (a Agent) Has(moment Moment) bool {
	return slices.ContainsFunc(a.Events, func(event Event) bool { return event.Moment == moment })
}

// Timeout is how long the agent waits for the hook of a moment.
func (a Agent) Timeout(moment Moment) time.Duration {
	for _, event := range a.Events {
		if event.Moment == moment && event.Limit > 0 {
			return event.Limit
		}
	}
	return Timeout
}

// Moment finds the moment that an event announces for a tool. Letter case is ignored, because an agent that
// runs another's hooks may spell their events its own way.
func (a Agent) Moment(name, tool string) (Moment, bool) {
	for _, event := range a.Events {
		firesOnTool := event.Tools == nil || slices.Contains(event.Tools, tool)
		if strings.EqualFold(event.Name, name) && firesOnTool {
			return event.Moment, true
		}
	}
	return "", false
}
