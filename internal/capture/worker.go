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
	// lifetime is how long a worker that a hook started may run.
	lifetime = 5 * time.Minute
	// maxAttempts is how often a chunk is tried before it is left for td pending retry.
	maxAttempts = 3
	// backoff is the pause after a chunk's first failure. It grows with the square of the number of failures.
	backoff = time.Minute
	// maxFailures is how many failures in a row show that the back end is down.
	maxFailures = 3
)

// Worker turns the chunks of a queue into entries. A lock lets only one work on a queue at a time.
type Worker struct {
	Queue Queue
	Env   model.Env
	Now   func() time.Time
	// Record writes a chunk's statements and says how many were new.
	Record func(context.Context, Chunk) (int, error)
}

// Tally counts what a worker did.
type Tally struct {
	Processed int `json:"processed"`
	Recorded  int `json:"recorded"`
	Failed    int `json:"failed"`
	// Error is the cause of the last failure.
	Error string `json:"last_error,omitempty"`
}

// Drain works through the chunks that are due, unless another worker is doing so. The back end is the one that is
// switched on now. A chunk that was queued for another stays in the queue, so no text goes where the user has since
// chosen not to send it.
func (w Worker) Drain(ctx context.Context, backend model.Backend) error {
	ctx, cancel := context.WithTimeout(ctx, lifetime)
	defer cancel()
	// A hook may queue a chunk just as this worker finishes. That hook's own worker finds the lock still taken and
	// gives up, so this one looks again after it has released the lock.
	for w.HasWork(backend) {
		tally, err := w.work(ctx, 0, backend, w.due(backend))
		if fault.Is(err, fault.Timeout) {
			return nil // another worker has the lock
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

// due returns a test of whether Drain should try a chunk now.
func (w Worker) due(backend model.Backend) func(Chunk) bool {
	return func(c Chunk) bool {
		if c.Attempts >= maxAttempts {
			return false
		}
		if !c.classified() && c.Backend != backend {
			return false
		}
		pause := backoff * time.Duration(c.Attempts*c.Attempts)
		return c.Attempts == 0 || w.Now().Sub(c.TriedAt) >= pause
	}
}

// Retry waits for any other worker to finish, and then tries every chunk once, with the back end given or else the
// chunk's own.
func (w Worker) Retry(ctx context.Context, backend model.Backend) (Tally, error) {
	started := w.Now()
	return w.work(ctx, lifetime, backend, func(c Chunk) bool { return c.TriedAt.Before(started) })
}

// work takes the worker's lock, waiting for it at most so long, and processes chunks until none is due.
func (w Worker) work(
	ctx context.Context, wait time.Duration, backend model.Backend, due func(Chunk) bool,
) (tally Tally, err error) {
	lock, err := w.Queue.lock(ctx, "worker.lock", wait)
	if err != nil {
		return tally, err
	}
	defer func() { _ = lock.Release() }()

	failuresInARow := 0
	worthTrying := func(c Chunk) bool {
		backendIsUp := failuresInARow < maxFailures
		return due(c) && (backendIsUp || c.classified())
	}
	for {
		chunk, found, err := w.next(worthTrying)
		if !found {
			return tally, err
		}
		recorded, failure := w.process(ctx, &chunk, cmp.Or(backend, chunk.Backend))
		if ctx.Err() != nil {
			return tally, ctx.Err() // an interruption does not count as one of the chunk's attempts
		}
		if failure == nil {
			failuresInARow = 0
			tally.Processed++
			tally.Recorded += recorded
			_, err = w.Queue.drop(ctx, chunk.sameAs)
		} else {
			failuresInARow++
			tally.Failed++
			tally.Error = failure.Error()
			err = w.postpone(ctx, chunk, failure)
		}
		if err != nil {
			return tally, err
		}
	}
}

// next returns the oldest chunk that is due. Chunks that need no model come first, so that a slow model does not hold
// them up.
func (w Worker) next(due func(Chunk) bool) (chunk Chunk, found bool, err error) {
	chunks, err := w.Queue.List()
	if err != nil {
		return Chunk{}, false, err
	}
	chunks = slices.DeleteFunc(chunks, func(c Chunk) bool { return !due(c) })
	if len(chunks) == 0 {
		return Chunk{}, false, nil
	}
	if n := slices.IndexFunc(chunks, Chunk.classified); n >= 0 {
		return chunks[n], true, nil
	}
	return chunks[0], true, nil
}

// process asks the model for a chunk's statements if need be, and records them. It leaves the answer in the chunk,
// so that if the write fails, the next attempt does not pay for the model again.
func (w Worker) process(ctx context.Context, chunk *Chunk, backend model.Backend) (recorded int, err error) {
	if !chunk.classified() {
		chunk.Statements, err = model.Client{Backend: backend, Env: w.Env}.Classify(ctx, chunk.Text)
		if err != nil || len(chunk.Statements) == 0 {
			return 0, err
		}
	}
	return w.Record(ctx, *chunk)
}

// postpone notes a failed attempt on a chunk, which stays in the queue.
func (w Worker) postpone(ctx context.Context, chunk Chunk, failure error) error {
	chunk.Attempts++
	chunk.TriedAt = w.Now()
	chunk.Error = failure.Error()
	return w.Queue.update(ctx, func(chunks []Chunk) []Chunk {
		if i := slices.IndexFunc(chunks, chunk.sameAs); i >= 0 {
			chunks[i] = chunk
		}
		return chunks
	})
}
