// Package model asks a language model about text that the heuristic is unsure
// of. It is the only code in Tandem that sends anything off the machine.
package model

import (
	"cmp"
	"strings"

	"github.com/tandem/tandem/internal/fault"
)

// Backend says which model, if any, is asked.
type Backend string

// The back ends.
const (
	Heuristic Backend = "heuristic" // no model
	AgentSDK  Backend = "agent-sdk" // the local claude program
	API       Backend = "api"       // Anthropic's Messages API
	Hybrid    Backend = "hybrid"    // those two in turn
)

// ParseBackend reads a back end's name.
func ParseBackend(name string) (Backend, error) {
	backend := Backend(strings.ToLower(strings.TrimSpace(name)))
	switch backend {
	case Heuristic, AgentSDK, API, Hybrid:
		return backend, nil
	}
	return "", fault.New(fault.Usage, "unknown back end %q", name).WithHint("use heuristic, agent-sdk, api or hybrid")
}

// Env looks up environment variables.
type Env func(string) string

// Setting reads TD_name or, failing that, Task Journal's TJ_name.
func (env Env) Setting(name string) string { return cmp.Or(env("TD_"+name), env("TJ_"+name)) }

// order lists the models to ask, first to last.
func (b Backend) order(env Env) ([]Backend, error) {
	if b == Heuristic {
		return nil, nil
	}
	if b != Hybrid {
		return []Backend{b}, nil
	}
	var order []Backend
	for name := range strings.SplitSeq(cmp.Or(env.Setting("HYBRID_LLM_ORDER"), "agent-sdk,api"), ",") {
		backend, _ := ParseBackend(name)
		if backend != AgentSDK && backend != API {
			return nil, fault.New(fault.InvalidInput, "TD_HYBRID_LLM_ORDER or TJ_HYBRID_LLM_ORDER names %q", name).
				WithHint("list agent-sdk, api or both, with a comma between them")
		}
		order = append(order, backend)
	}
	return order, nil
}

// Destination says where text goes and who pays for it.
func (b Backend) Destination(env Env) string {
	order, err := b.order(env)
	if err != nil {
		return "no model while " + err.Error()
	}
	var places []string
	for _, backend := range order {
		place := "Anthropic through `claude -p` (each call costs usage or money on your Claude account)"
		if backend == API {
			place = "the Messages API at " + apiHost(env) + " (each call costs money, billed to ANTHROPIC_API_KEY)"
		}
		places = append(places, place)
	}
	return strings.Join(places, ", or failing that to ")
}

// Disclosure tells the user what switching auto-capture on means.
func (b Backend) Disclosure(env Env) string {
	if b == Heuristic {
		return "Auto-capture is on, with the heuristic alone: nothing is sent anywhere, and it costs nothing."
	}
	return "Auto-capture is on. Prompts and replies that the heuristic is unsure of are sent, " +
		"with keys and tokens masked, to " + b.Destination(env) + ". With --backend heuristic nothing is sent."
}
