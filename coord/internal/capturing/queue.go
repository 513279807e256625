package capturing

import (
	"context"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/capture"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/journal"
)

// Drain turns what is due in the queue into entries, unless another process is doing so.
func Drain(ctx context.Context, p *engine.Project, backend api.CaptureBackend) error {
	return worker(p).Drain(ctx, backend)
}

// Retry tries everything in the queue once, with the back end given or else the one that it was queued for.
func Retry(ctx context.Context, p *engine.Project, backend api.CaptureBackend) (api.CaptureTally, error) {
	return worker(p).Retry(ctx, backend)
}

// Pending lists what is queued, oldest first.
func Pending(p *engine.Project) ([]api.QueuedMessage, error) { return Queue(p).List() }

// Prune drops what was queued more than a number of days ago, and returns how many messages that was.
func Prune(ctx context.Context, p *engine.Project, days int) (int, error) {
	if days < 0 {
		return 0, fault.New(fault.InvalidInput, "the number of days cannot be negative")
	}
	return Queue(p).DropOlder(ctx, p.Options.Now().AddDate(0, 0, -days))
}

// Queue returns the project's queue of messages that wait to become entries.
func Queue(p *engine.Project) capture.Queue {
	return capture.Queue{Dir: p.Store.RunPath("capture")}
}

func worker(p *engine.Project) capture.Worker {
	return capture.Worker{
		Queue:  Queue(p),
		Env:    p.Getenv,
		Now:    p.Options.Now,
		Record: func(ctx context.Context, chunk capture.Chunk) (int, error) { return record(ctx, p, chunk) },
	}
}

// record stores a chunk's statements, and counts those that were new. The capture worker runs in the background for
// many agents, so it has no session of its own, and writes as the session that said the words.
func record(ctx context.Context, p *engine.Project, chunk capture.Chunk) (added int, err error) {
	template := journal.Entry{Session: chunk.Session, Agent: chunk.Agent, At: chunk.QueuedAt, Source: journal.FromHook}
	entries := capture.Suggestions(chunk.Conversation, chunk.Statements, template)
	return engine.WriteAs(ctx, p, chunk.Session, "capture", func(t *engine.Txn) (int, error) {
		issue, ok := t.Issues().Get(chunk.Issue)
		if !ok || issue.Deleted() {
			return 0, nil
		}
		return addSuggestions(t, issue.ID, unrecorded(t, entries)), nil
	})
}
