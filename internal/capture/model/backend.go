// Package model asks a language model about text that the heuristic is unsure
// of. It is the only code in Tandem that sends anything off the machine.
package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/tandem/tandem/internal/capture/classify"
	"github.com/tandem/tandem/internal/capture/secret"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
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
	switch backend := Backend(strings.ToLower(strings.TrimSpace(name))); backend {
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
		if backend == API {
			places = append(places, fmt.Sprintf("the Messages API at %s (each call costs money, billed to ANTHROPIC_API_KEY)", apiHost(env)))
		} else {
			places = append(places, "Anthropic through `claude -p` (each call costs usage or money on your Claude account)")
		}
	}
	return strings.Join(places, ", or failing that to ")
}

// Disclosure tells the user what switching auto-capture on means.
func (b Backend) Disclosure(env Env) string {
	if b == Heuristic {
		return "Auto-capture is on, with the heuristic alone: nothing is sent anywhere, and it costs nothing."
	}
	return "Auto-capture is on. Prompts and replies that the heuristic is unsure of are sent, with keys and tokens masked, to " +
		b.Destination(env) + ". With --backend heuristic nothing is sent."
}

// Client asks one back end.
type Client struct {
	Backend Backend
	Env     Env
}

// Classify finds the statements in one prompt or reply.
func (c Client) Classify(ctx context.Context, message string) ([]classify.Statement, error) {
	answer, err := c.ask(ctx, question{text: message, most: 3})
	return answer.Statements, err
}

// Dream finds the statements in a stretch of a past conversation.
func (c Client) Dream(ctx context.Context, conversation string) (Answer, error) {
	return c.ask(ctx, question{text: conversation, most: 12, model: c.Env.Setting("DREAM_MODEL"), long: true})
}

// ask takes the first usable answer. The error says why each model gave none.
func (c Client) ask(ctx context.Context, q question) (Answer, error) {
	order, err := c.Backend.order(c.Env)
	if err != nil || len(order) == 0 {
		return Answer{}, err
	}
	var all allFailedError
	for _, backend := range order {
		answer, err := c.askOne(ctx, backend, q)
		if err == nil {
			return answer, nil
		}
		if errors.Is(err, context.DeadlineExceeded) {
			err = errors.New("no answer in time")
		}
		all.causes = append(all.causes, err)
		all.messages = append(all.messages, fmt.Sprintf("%s: %s", backend, text.Clip(text.Line(secret.Mask(err.Error())), 300)))
	}
	return Answer{}, &all
}

func (c Client) askOne(ctx context.Context, backend Backend, q question) (Answer, error) {
	send := askClaude
	if backend == API {
		send = askAPI
	}
	reply, err := send(ctx, c.Env, q)
	if err != nil {
		return Answer{}, err
	}
	return q.read(reply)
}

// allFailedError is why each back end gave no answer, in one line with no secret in it.
type allFailedError struct {
	messages []string
	causes   []error
}

func (e *allFailedError) Error() string { return strings.Join(e.messages, "; ") }

func (e *allFailedError) Unwrap() []error { return e.causes }
