package hook

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/internal/capture"
	"github.com/tandem/tandem/internal/capture/model"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/session"
)

// handler makes the calls to coord that one event needs.
type handler struct {
	event Event
	// configured is the host in whose settings the hook is.
	configured session.Kind
	opts       coord.Options
	// backend, if set, overrides the user's setting for auto-capture.
	backend model.Backend
	// edited are the projects that the edited files are in.
	edited []*coord.Project
	// forAgent collects the texts to add to the agent's context.
	forAgent []string
}

// tellAgent adds a text to the answer, unless it is there already.
func (h *handler) tellAgent(words string) {
	if !slices.Contains(h.forAgent, words) {
		h.forAgent = append(h.forAgent, words)
	}
}

func (h *handler) handle(ctx context.Context) error {
	if h.event.mayRebrief() {
		if err := h.rebrief(ctx); err != nil {
			return err
		}
	}
	if h.event.Moment == agent.BeforeEdit || h.event.Moment == agent.AfterEdit {
		return h.checkEdit(ctx)
	}
	p, err := coord.Open(h.opts)
	if err != nil {
		return err
	}
	switch h.event.Moment {
	case agent.SessionStart:
		return h.brief(ctx, p)
	case agent.BeforeServerCall:
		// The MCP server is about to be called, and is not told by which conversation. It assumes the one
		// of its host's process that was seen last, and any call to coord makes that this one.
		_, err := p.Sessions().Current(ctx)
		return err
	case agent.BeforeCompact:
		return h.beforeCompaction(ctx, p)
	case agent.SessionEnd:
		return p.Hooks().Checkpoint(ctx, coord.Checkpoint{Final: true})
	default:
		return h.capture(ctx, p)
	}
}

// brief briefs a conversation that is starting.
func (h *handler) brief(ctx context.Context, p *coord.Project) error {
	// A host that runs another host's hooks as well as its own reports the start twice, and needs one briefing.
	mayFireTwice := agent.Of(h.event.Host).Dialect.RunsHooksOf != ""
	if mayFireTwice {
		isFirst := p.Hooks().TakeBriefing(h.configured)
		if !isFirst {
			return nil
		}
	}
	briefing, err := p.Hooks().Start(ctx, maxAnswer)
	h.tellAgent(briefing)
	return err
}

// rebrief briefs the agent again if its conversation was compacted since its last briefing.
func (h *handler) rebrief(ctx context.Context) error {
	p, err := coord.Open(h.opts)
	if fault.Is(err, fault.NotInitialized) {
		// The agent is outside any project, but the file that it edits may be in one, so carry on.
		return nil
	}
	if err != nil {
		return err
	}
	briefing, err := p.Hooks().Rebrief(ctx, maxAnswer)
	h.tellAgent(briefing)
	return err
}

// tentativeSpacing is the least time between checkpoints for compactions that may not happen.
// Gemini announces one at every turn, which would fill the timeline with checkpoints.
const tentativeSpacing = 15 * time.Minute

// beforeCompaction saves what the agent is about to forget.
func (h *handler) beforeCompaction(ctx context.Context, p *coord.Project) error {
	if h.event.Tentative {
		return p.Hooks().Checkpoint(ctx, coord.Checkpoint{Spacing: tentativeSpacing})
	}
	// There is no second chance, so capture runs even if the checkpoint failed.
	checkpointErr := p.Hooks().Checkpoint(ctx, coord.Checkpoint{})
	captureErr := h.capture(ctx, p)
	return cmp.Or(checkpointErr, captureErr)
}

// capture queues what was said, if auto-capture is on. A background worker turns it into entries.
func (h *handler) capture(ctx context.Context, p *coord.Project) error {
	e := h.event
	reported := capture.Reported{
		Agent: e.Host, Moment: e.Moment, Text: e.Text, Command: e.Command, Transcript: e.Transcript,
	}
	backend := cmp.Or(h.backend, p.Capture().Backend(e.Host))
	if backend == "" || !reported.WorthCapturing() {
		return nil
	}
	heard := coord.Heard{Backend: backend, Messages: reported.Messages(), Compacting: e.Moment == agent.BeforeCompact}
	hasWork, err := p.Capture().Hear(ctx, heard)
	if err != nil || !hasWork {
		return err
	}
	return capture.StartWorker(backend, p.Root(), p.StoreDir(), h.opts.Env)
}
