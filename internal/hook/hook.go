// Package hook answers the events that coding agents report: it briefs a new
// conversation, checks each edit against other sessions' work, and records a
// checkpoint before the agent forgets.
//
// A hook stands in an agent's way, so it must never stop one by accident. [Run]
// cannot fail: what goes wrong is said, and the agent goes on.
package hook

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/internal/agent/caller"
	"github.com/tandem/tandem/internal/capture/model"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/session"
)

// MaxPayload is in bytes. A payload has the whole of a file that is being written.
const MaxPayload = 64 << 20

// patience is four fifths of what the host allows, which leaves time to say what went wrong.
func (e Event) patience() time.Duration { return agent.Of(e.Host).Timeout(e.Moment) * 4 / 5 }

// tentativeSpacing keeps a host that announces a compaction at every turn from
// filling the timeline with checkpoints.
const tentativeSpacing = 15 * time.Minute

// Run answers one payload on stdout, in the dialect of the host that sent it, and
// reports whether it had anything to say. Trouble also goes to stderr. A backend
// switches auto-capture on for this call, whatever the user has set up.
func Run(
	ctx context.Context, configured session.Kind, backend model.Backend, payload string,
	opts coord.Options, stdout, stderr io.Writer,
) (answered bool) {
	complain := func(trouble string) { fmt.Fprintln(stderr, "td hook:", text.Safe(trouble)) }
	defer func() {
		// A panic exits with status 2, which to most hosts means "block".
		if cause := recover(); cause != nil {
			complain(fmt.Sprint("internal error: ", cause))
		}
	}()
	event, err := Parse(configured, payload)
	if err != nil {
		complain(err.Error())
		return false
	}
	if event.Moment == "" || caller.Env(opts.Env).Get(model.ChildMarker) != "" {
		return false
	}
	ctx, stop := context.WithTimeout(ctx, event.patience())
	defer stop()
	h := &handler{event: event, configured: configured, opts: event.Options(opts), backend: backend}
	if event.takesContext() {
		h.opts.Notify = h.tell
	}
	said := h.answer(h.dispatch(ctx))
	if said.warning != "" {
		complain(said.warning)
	}
	return said.write(stdout, event)
}

// handler is the work on one event.
type handler struct {
	event Event
	// configured is the agent in whose settings the hook is.
	configured session.Kind
	opts       coord.Options
	backend    model.Backend
	// told is what the agent is to hear.
	told []string
}

func (h *handler) tell(words string) {
	if !slices.Contains(h.told, words) {
		h.told = append(h.told, words)
	}
}

func (h *handler) dispatch(ctx context.Context) error {
	if h.event.mayRebrief() {
		if err := h.rebrief(ctx); err != nil {
			return err
		}
	}
	if h.event.Moment == agent.BeforeEdit || h.event.Moment == agent.AfterEdit {
		return h.edit(ctx)
	}
	p, err := coord.Open(h.opts)
	if err != nil {
		return err
	}
	switch h.event.Moment {
	case agent.SessionStart:
		return h.brief(ctx, p)
	case agent.BeforeServerCall:
		// Any call makes this conversation the latest of its process, which is what the MCP server goes by.
		_, err := p.Sessions().Current(ctx)
		return err
	case agent.BeforeCompact:
		if h.event.Tentative {
			return p.Hooks().Checkpoint(ctx, coord.Checkpoint{Spacing: tentativeSpacing})
		}
		return cmp.Or(p.Hooks().Checkpoint(ctx, coord.Checkpoint{}), h.capture(ctx, p))
	case agent.SessionEnd:
		return p.Hooks().Checkpoint(ctx, coord.Checkpoint{Final: true})
	default:
		return h.capture(ctx, p)
	}
}

func (h *handler) brief(ctx context.Context, p *coord.Project) error {
	mayFireTwice := agent.Of(h.event.Host).Dialect.RunsHooksOf != ""
	if mayFireTwice && !p.Hooks().TakeBriefing(h.configured) {
		return nil
	}
	briefing, err := p.Hooks().Start(ctx, maxAnswer)
	h.tell(briefing)
	return err
}

func (h *handler) rebrief(ctx context.Context) error {
	p, err := coord.Open(h.opts)
	if fault.Is(err, fault.NotInitialized) {
		return nil // the file being edited may still be in a project
	}
	if err != nil {
		return err
	}
	briefing, err := p.Hooks().Rebrief(ctx, maxAnswer)
	h.tell(briefing)
	return err
}

func (h *handler) answer(err error) answer {
	said := answer{context: strings.TrimSpace(strings.Join(h.told, "\n"))}
	if err == nil || fault.Is(err, fault.NotInitialized) {
		return said
	}
	failure := fault.From(err)
	if failure.Code == fault.Locked {
		said.denial = strings.TrimSpace(fmt.Sprintf("Tandem: %s\nWhat to do: %s\n%s", failure.Message, failure.Hint, said.context))
		return said
	}
	said.warning = fmt.Sprintf("Tandem could not use its store, and let the agent go on: %s (%s)",
		failure.Message, cmp.Or(failure.Hint, "td doctor finds the cause"))
	said.context = strings.TrimSpace(said.warning + "\n" + said.context)
	return said
}

// edit acts as the agent's session in the worktree that each file is in. That is
// often not where the agent was started, and its commands there have that session.
func (h *handler) edit(ctx context.Context) error {
	var projects []*coord.Project
	files := map[string][]string{}
	for _, file := range h.event.Files {
		if !filepath.IsAbs(file) {
			file, _ = filepath.Abs(filepath.Join(h.event.Dir, file))
		}
		p, err := h.projectOf(file)
		if fault.Is(err, fault.NotInitialized) {
			continue
		} else if err != nil {
			return err
		}
		if files[p.Root()] == nil {
			projects = append(projects, p)
		}
		files[p.Root()] = append(files[p.Root()], file)
	}
	for _, p := range projects {
		advice, err := p.Hooks().Edit(ctx, coord.Edit{Files: files[p.Root()], Advise: h.event.takesContext()})
		if err != nil {
			return err
		}
		h.told = append(h.told, advice...)
	}
	return nil
}

// projectOf falls back on the agent's own project, which a file in a submodule is part of.
func (h *handler) projectOf(file string) (*coord.Project, error) {
	opts := h.opts
	for opts.Dir = filepath.Dir(file); opts.Dir != filepath.Dir(opts.Dir); opts.Dir = filepath.Dir(opts.Dir) {
		if info, err := os.Stat(opts.Dir); err == nil && info.IsDir() {
			break
		}
	}
	if p, err := coord.Open(opts); !fault.Is(err, fault.NotInitialized) {
		return p, err
	}
	return coord.Open(h.opts)
}
