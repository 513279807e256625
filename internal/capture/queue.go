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

	"github.com/gofrs/flock"

	"github.com/tandem/tandem/internal/capture/classify"
	"github.com/tandem/tandem/internal/capture/model"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/sys/atomicfile"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// Capacity is how many chunks the queue holds. Past it, the oldest go.
const Capacity = 200

const (
	lockPatience = 5 * time.Second
	lockPoll     = 5 * time.Millisecond
)

// Chunk is a message that waits to become entries. All its text is masked.
type Chunk struct {
	ID           string       `json:"id"`
	Issue        todo.ID      `json:"issue_id"`
	Session      session.ID   `json:"session"`
	Agent        session.Kind `json:"agent,omitempty"`
	Conversation string       `json:"conversation"`
	Kind         Kind         `json:"kind"`
	Text         string       `json:"text"`
	// Statements are what is to be recorded. With none, Backend is yet to find them in Text.
	Statements []classify.Statement `json:"statements,omitempty"`
	Backend    model.Backend        `json:"backend"`

	QueuedAt time.Time `json:"queued_at"`
	Attempts int       `json:"attempts"`
	TriedAt  time.Time `json:"tried_at,omitzero"`
	Error    string    `json:"error,omitempty"`
}

// Sift makes a chunk like c of each message that is worth one, and drops the noise.
func (c Chunk) Sift(messages []Message) []Chunk {
	var chunks []Chunk
	for _, m := range messages {
		if reading := m.Read(); len(reading.Statements) > 0 || reading.Unsure && c.Backend != model.Heuristic {
			c.ID, c.Kind, c.Statements = m.ID(c.Conversation), m.Kind, reading.Statements
			if reading.Unsure {
				c.Text = m.excerpt()
			} else {
				c.Text = reading.Statements[0].Text
			}
			chunks = append(chunks, c)
		}
	}
	return chunks
}

// Queue is one project's chunks, in one file that is replaced whole, so that reading needs no lock.
type Queue struct{ Dir string }

func (q Queue) file() string { return filepath.Join(q.Dir, "queue.jsonl") }

// Len counts the chunks without decoding them, for the status line.
func (q Queue) Len() int {
	data, _ := os.ReadFile(q.file())
	return bytes.Count(data, []byte("\n"))
}

// List returns the chunks, oldest first. A damaged one is lost, as anything under run/ may be.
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
			if !slices.ContainsFunc(chunks, chunk.is) {
				chunks = append(chunks, chunk)
			}
		}
		return chunks[max(0, len(chunks)-Capacity):]
	})
}

// Collect drops the chunks that were queued before a time, and counts them.
func (q Queue) Collect(ctx context.Context, before time.Time) (dropped int, err error) {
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

func (c Chunk) is(other Chunk) bool { return c.ID == other.ID }

func (q Queue) update(ctx context.Context, change func([]Chunk) []Chunk) error {
	lock, err := q.lock(ctx, "queue.lock", lockPatience)
	if err != nil {
		return err
	}
	defer lock.Close()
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

// lock fails with fault.Timeout if the lock stays taken. The kernel frees it when its holder dies.
func (q Queue) lock(ctx context.Context, name string, patience time.Duration) (*flock.Flock, error) {
	if err := os.MkdirAll(q.Dir, 0o755); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(q.Dir, name))
	if held, err := lock.TryLock(); held || err != nil {
		return lock, err
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if _, err := lock.TryLockContext(ctx, lockPoll); err != nil {
		return nil, fault.New(fault.Timeout, "another td is busy with the capture queue: %w", err).WithHint("try again in a minute")
	}
	return lock, nil
}
