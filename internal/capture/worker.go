package capture

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/tandem/tandem/internal/capture/model"
	"github.com/tandem/tandem/internal/fault"
)

const (
	lifetime    = 5 * time.Minute // of a worker that a hook started
	maxAttempts = 3               // before a chunk waits for `td pending retry`
	backoff     = time.Minute     // after a first failure; four times that after a second
	maxFailures = 3               // in a row, after which the back end is taken to be down
)

// Worker drains a queue. Only one does at a time.
type Worker struct {
	Queue Queue
	Env   model.Env
	Now   func() time.Time
	// Record writes a chunk's statements and says how many were new.
	Record func(context.Context, Chunk) (int, error)
}

// Tally is what came of draining.
type Tally struct {
	Processed int `json:"processed"`
	Recorded  int `json:"recorded"`
	Failed    int `json:"failed"`
	// Error is why the last failure failed.
	Error string `json:"last_error,omitempty"`
}

// Drain works through the chunks that are due, unless another worker is at it.
// Text goes only to the back end that is switched on now, whatever was when it was queued.
func (w Worker) Drain(ctx context.Context, backend model.Backend) error {
	ctx, cancel := context.WithTimeout(ctx, lifetime)
	defer cancel()
	// A hook that queued just before the lock was freed saw its own worker give up, so look again.
	for w.HasWork(backend) {
		tally, err := w.work(ctx, 0, backend, w.due(backend))
		if fault.Is(err, fault.Timeout) {
			return nil
		}
		if err != nil || tally.Failed >= maxFailures {
			return err
		}
	}
	return nil
}

// HasWork reports whether Drain would find anything to do.
func (w Worker) HasWork(backend model.Backend) bool {
	_, found, _ := w.next(w.due(backend))
	return found
}

func (w Worker) due(backend model.Backend) func(Chunk) bool {
	return func(c Chunk) bool {
		waited := c.Attempts == 0 || w.Now().Sub(c.TriedAt) >= backoff*time.Duration(c.Attempts*c.Attempts)
		return waited && c.Attempts < maxAttempts && (len(c.Statements) > 0 || c.Backend == backend)
	}
}

// Retry waits for its turn and tries every chunk once, with the back end given or else its own.
func (w Worker) Retry(ctx context.Context, backend model.Backend) (Tally, error) {
	started := w.Now()
	return w.work(ctx, lifetime, backend, func(c Chunk) bool { return c.TriedAt.Before(started) })
}

func (w Worker) work(ctx context.Context, patience time.Duration, backend model.Backend, due func(Chunk) bool) (tally Tally, err error) {
	lock, err := w.Queue.lock(ctx, "worker.lock", patience)
	if err != nil {
		return tally, err
	}
	defer lock.Close()
	for failures := 0; ; {
		chunk, found, err := w.next(func(c Chunk) bool { return due(c) && (failures < maxFailures || len(c.Statements) > 0) })
		if !found {
			return tally, err
		}
		recorded, failure := w.process(ctx, &chunk, cmp.Or(backend, chunk.Backend))
		if ctx.Err() != nil {
			return tally, ctx.Err() // not the chunk's fault
		}
		if failure == nil {
			failures, tally.Processed, tally.Recorded = 0, tally.Processed+1, tally.Recorded+recorded
			_, err = w.Queue.drop(ctx, chunk.is)
		} else {
			failures, tally.Failed, tally.Error = failures+1, tally.Failed+1, failure.Error()
			err = w.postpone(ctx, chunk, failure)
		}
		if err != nil {
			return tally, err
		}
	}
}

// next prefers what needs no model, so that it never waits behind one.
func (w Worker) next(due func(Chunk) bool) (Chunk, bool, error) {
	chunks, err := w.Queue.List()
	if chunks = slices.DeleteFunc(chunks, func(c Chunk) bool { return !due(c) }); len(chunks) == 0 {
		return Chunk{}, false, err
	}
	return chunks[max(0, slices.IndexFunc(chunks, func(c Chunk) bool { return len(c.Statements) > 0 }))], true, nil
}

// process leaves the model's answer in the chunk, so that a failed write does not pay for it again.
func (w Worker) process(ctx context.Context, chunk *Chunk, backend model.Backend) (recorded int, err error) {
	if len(chunk.Statements) == 0 {
		chunk.Statements, err = model.Client{Backend: backend, Env: w.Env}.Classify(ctx, chunk.Text)
	}
	if len(chunk.Statements) == 0 {
		return 0, err
	}
	return w.Record(ctx, *chunk)
}

func (w Worker) postpone(ctx context.Context, chunk Chunk, failure error) error {
	chunk.Attempts, chunk.TriedAt, chunk.Error = chunk.Attempts+1, w.Now(), failure.Error()
	return w.Queue.update(ctx, func(chunks []Chunk) []Chunk {
		if i := slices.IndexFunc(chunks, chunk.is); i >= 0 {
			chunks[i] = chunk
		}
		return chunks
	})
}
