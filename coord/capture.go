package coord

import (
	"context"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/capturing"
	"github.com/tandem/tandem/session"
)

// Capture suggests journal entries from what is said in agents' conversations.
// It serves td's own front ends; [Journal.Confirm] and [Journal.Dismiss] judge the result.
type Capture struct{ p *Project }

// Capture returns the handle.
func (p *Project) Capture() Capture { return Capture{p} }

// Backfill gives each conversation that holds some reasoning a closed issue with
// suggested entries. It writes as it goes, and after a failure can simply be repeated.
func (c Capture) Backfill(ctx context.Context, req Backfill) (Backfilled, error) {
	return capturing.Backfill(ctx, c.p.engine, req)
}

// Backend is what the user switched on for an agent here. It is empty if auto-capture is off.
func (c Capture) Backend(agent session.Kind) CaptureBackend {
	return capturing.Backend(c.p.engine, agent)
}

// Hear queues the messages that it has not heard before, for the caller's issue,
// and reports whether the queue has work. It asks no model.
func (c Capture) Hear(ctx context.Context, heard Heard) (work bool, err error) {
	return capturing.Hear(ctx, c.p.engine, heard)
}

// Drain turns what is due in the queue into entries, unless another process is doing so.
func (c Capture) Drain(ctx context.Context, backend CaptureBackend) error {
	return capturing.Drain(ctx, c.p.engine, backend)
}

// Retry tries all that is queued, with the back end given or else the one it was queued for.
func (c Capture) Retry(ctx context.Context, backend CaptureBackend) (CaptureTally, error) {
	return capturing.Retry(ctx, c.p.engine, backend)
}

// Pending lists what is queued, oldest first.
func (c Capture) Pending() ([]QueuedMessage, error) {
	return capturing.Pending(c.p.engine)
}

// Prune drops what was queued more than some days ago, and counts it.
func (c Capture) Prune(ctx context.Context, days int) (int, error) {
	return capturing.Prune(ctx, c.p.engine, days)
}

// Backfill is a request to take reasoning from past Claude Code conversations.
type Backfill = api.Backfill

// Backfilled is what a backfill added or, in a dry run, would add.
type Backfilled = api.Backfilled

// CaptureBackend says which model is asked: "heuristic" for none, "agent-sdk", "api" or "hybrid".
type CaptureBackend = api.CaptureBackend

// Message is one turn of a conversation.
type Message = api.Message

// QueuedMessage is a message that waits to become entries.
type QueuedMessage = api.QueuedMessage

// CaptureTally is what came of working through the queue.
type CaptureTally = api.CaptureTally

// Heard is the part of a conversation that an agent passed to a hook.
type Heard = api.Heard
