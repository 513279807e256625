package capture

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/sys/atomicfile"
	"github.com/tandem/tandem/internal/sys/lockfile"
)

// Capacity is how many chunks the queue holds. When it is full, the oldest are dropped.
const Capacity = 200

// updateWait is how long a change to the queue waits for another process to finish its own.
const updateWait = 5 * time.Second

// Queue is one project's chunks, in one file that is replaced whole, so that reading needs no lock.
type Queue struct{ Dir string }

func (q Queue) file() string { return filepath.Join(q.Dir, "queue.jsonl") }

// Len counts the chunks without decoding them, for the status line.
func (q Queue) Len() int {
	data, _ := os.ReadFile(q.file())
	return bytes.Count(data, []byte("\n"))
}

// List returns the chunks, oldest first. It skips a damaged line, since nothing under run/ has to survive.
func (q Queue) List() ([]Chunk, error) {
	data, err := os.ReadFile(q.file())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	chunks := []Chunk{}
	for line := range bytes.Lines(data) {
		var chunk Chunk
		if json.Unmarshal(line, &chunk) == nil && chunk.ID != "" {
			chunks = append(chunks, chunk)
		}
	}
	return chunks, nil
}

// Push adds the chunks that are not there already.
func (q Queue) Push(ctx context.Context, fresh []Chunk) error {
	return q.update(ctx, func(chunks []Chunk) []Chunk {
		for _, chunk := range fresh {
			if !slices.ContainsFunc(chunks, chunk.sameAs) {
				chunks = append(chunks, chunk)
			}
		}
		return chunks[max(0, len(chunks)-Capacity):]
	})
}

// DropOlder removes the chunks that were queued before a time, and counts them.
func (q Queue) DropOlder(ctx context.Context, before time.Time) (dropped int, err error) {
	q.forgetQueued(before)
	return q.drop(ctx, func(chunk Chunk) bool { return chunk.QueuedAt.Before(before) })
}

// drop removes the chunks that match, and counts them.
func (q Queue) drop(ctx context.Context, match func(Chunk) bool) (dropped int, err error) {
	err = q.update(ctx, func(chunks []Chunk) []Chunk {
		kept := slices.DeleteFunc(chunks, match)
		dropped = len(chunks) - len(kept)
		return kept
	})
	return dropped, err
}

// update rewrites the queue's file under its lock.
func (q Queue) update(ctx context.Context, change func([]Chunk) []Chunk) error {
	lock, err := q.lock(ctx, "queue.lock", updateWait)
	if err != nil {
		return err
	}
	defer func() { _ = lock.Release() }()
	chunks, err := q.List()
	if err != nil {
		return err
	}
	var lines bytes.Buffer
	for _, chunk := range change(chunks) {
		if err := json.NewEncoder(&lines).Encode(chunk); err != nil {
			return err
		}
	}
	return atomicfile.Write(q.file(), lines.Bytes(), 0o600)
}

// lock takes one of the queue's lock files. It fails with fault.Timeout if the lock stays taken for the whole wait.
func (q Queue) lock(ctx context.Context, name string, wait time.Duration) (*lockfile.Lock, error) {
	if err := os.MkdirAll(q.Dir, 0o755); err != nil {
		return nil, err
	}
	path := filepath.Join(q.Dir, name)
	// A free lock is taken even if ctx has ended, so that a hook that is out of time still queues what it heard.
	lock, err := lockfile.TryTake(path)
	if !errors.Is(err, lockfile.ErrHeld) {
		return lock, err
	}
	lock, err = lockfile.TakeWithin(ctx, path, wait)
	if err != nil {
		return nil, fault.New(fault.Timeout, "another td is busy with the capture queue: %w", err).
			WithHint("try again in a minute")
	}
	return lock, nil
}
