package capture

import (
	"time"

	"github.com/tandem/tandem/internal/capture/classify"
	"github.com/tandem/tandem/internal/capture/model"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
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
	// Statements are what is to be recorded. If there are none, Backend has yet to look for them in Text.
	Statements []classify.Statement `json:"statements,omitempty"`
	Backend    model.Backend        `json:"backend"`

	QueuedAt time.Time `json:"queued_at"`
	Attempts int       `json:"attempts"`
	TriedAt  time.Time `json:"tried_at,omitzero"`
	Error    string    `json:"error,omitempty"`
}

// ChunksOf makes a chunk of each message in which the heuristic finds a statement, or that it is unsure of if there is
// a model to ask. The template gives the fields that do not come from the message.
func ChunksOf(messages []Message, template Chunk) []Chunk {
	var chunks []Chunk
	for _, m := range messages {
		reading := m.Read()
		forModel := reading.Unsure && template.Backend != model.Heuristic
		if len(reading.Statements) == 0 && !forModel {
			continue
		}
		chunk := template
		chunk.ID = m.ID(chunk.Conversation)
		chunk.Kind = m.Kind
		chunk.Statements = reading.Statements
		if reading.Unsure {
			chunk.Text = m.excerpt()
		} else {
			chunk.Text = reading.Statements[0].Text
		}
		chunks = append(chunks, chunk)
	}
	return chunks
}

// Sift is [ChunksOf] with c as the template. It keeps this name because coord.QueuedMessage exposes it to embedders.
func (c Chunk) Sift(messages []Message) []Chunk { return ChunksOf(messages, c) }

// classified reports whether the chunk's statements are known, so that recording it needs no model.
func (c Chunk) classified() bool { return len(c.Statements) > 0 }

func (c Chunk) sameAs(other Chunk) bool { return c.ID == other.ID }
