package api

import (
	"math"
	"time"

	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/todo"
)

// Forever is the limit of a wait that has none.
const Forever time.Duration = math.MaxInt64

// WaitResult is what a wait for an issue ended with.
type WaitResult struct {
	// Event is approved, rejected, landed, answered, or the status that the issue reached.
	Event  string      `json:"event"`
	ID     todo.ID     `json:"id"`
	Status todo.Status `json:"status"`
	// Reason is the reviewer's.
	Reason string `json:"reason,omitempty"`
	// Points are what a rejection said of single lines.
	Points []review.Point `json:"points,omitempty"`
	// Answer is the reply that ended a wait for one. Reason then has its text too.
	Answer *Remark    `json:"answer,omitempty"`
	Issue  todo.Issue `json:"issue"`
}
