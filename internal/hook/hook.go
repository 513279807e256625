// Package hook answers the events that coding agents report: it briefs a new
// conversation, checks each edit against other sessions' work, and records a
// checkpoint before the agent forgets.
//
// The program that runs the agent and its hooks, such as Claude Code, is the host.
// Its payload is parsed into an [Event] (event.go), handled by calls to coord
// (handler.go, edit.go, news.go), and answered in the host's own format (answer.go).
//
// The agent waits for its hooks, and a hook must never stop it by accident. So [Run]
// cannot fail: it reports what went wrong, and the agent goes on.
package hook

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/internal/capture/model"
	"github.com/tandem/tandem/internal/sys/environ"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/session"
)

// MaxPayload is the largest payload in bytes. It is large because a payload has the whole of a file being written.
const MaxPayload = 64 << 20

// Run answers one payload on stdout, in the format of the host that sent it, and
// reports whether it had anything to say. Problems also go to stderr.
//
// configured is the host in whose settings the hook is. A backend, if given,
// switches auto-capture on for this call, whatever the user has set up.
func Run(
	ctx context.Context, configured session.Kind, backend model.Backend, payload string,
	opts coord.Options, stdout, stderr io.Writer,
) (answered bool) {
	warn := func(problem string) { fmt.Fprintln(stderr, "td hook:", text.Safe(problem)) }
	defer func() {
		// A panic exits with status 2, which to most hosts means "block the agent's action".
		if cause := recover(); cause != nil {
			warn(fmt.Sprint("internal error: ", cause))
		}
	}()
	event, err := Parse(configured, payload)
	if err != nil {
		warn(err.Error())
		return false
	}
	// Auto-capture may run an agent as its model. That agent fires hooks too, and must not be captured in turn.
	isCaptureModel := environ.Env(opts.Env).Get(model.ChildMarker) != ""
	if event.Moment == "" || isCaptureModel {
		return false
	}

	ctx, cancel := context.WithTimeout(ctx, event.timeLimit())
	defer cancel()
	h := &handler{event: event, configured: configured, opts: event.Options(opts), backend: backend}
	// A notice is given once, so it is kept for the agent itself.
	if event.takesNews() && event.SubAgent == "" {
		h.opts.Notify = h.tellAgent
	}
	err = h.handle(ctx)
	if event.takesNews() {
		h.addNews(ctx)
	}
	result := newAnswer(h.forAgent, err)
	if result.warning != "" {
		warn(result.warning)
	}
	return result.write(stdout, event)
}

// timeLimit is four fifths of what the host allows, which leaves time to say what went wrong.
func (e Event) timeLimit() time.Duration { return agent.Of(e.Host).Timeout(e.Moment) * 4 / 5 }
