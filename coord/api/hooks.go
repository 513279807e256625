package api

import (
	"fmt"
	"time"

	"github.com/tandem/tandem/todo"
)

// Checkpoint is a request for an automatic checkpoint, and says what prompted it.
type Checkpoint struct {
	// Final marks the end of the session; otherwise its context is being compacted.
	Final bool
	// Spacing is the least time between two checkpoints of one issue.
	Spacing time.Duration
}

// Glance is the state of the project in a few numbers.
type Glance struct {
	// Issue is the caller's or, if it has none, the last touched. It is empty if none is open.
	Issue todo.ID `json:"issue"`
	// Open counts the issues that are not closed, and Review those that the caller may approve.
	Open   int `json:"open"`
	Review int `json:"review"`
	// Pending counts queued captures, and Stale the open issues idle for seven days.
	Pending int `json:"pending"`
	Stale   int `json:"stale"`
}

// String is the status line.
func (g Glance) String() string {
	issue := ""
	if g.Issue != "" {
		issue = string(g.Issue) + " · "
	}
	return fmt.Sprintf("[%sopen: %d · review: %d · pending: %d · stale: %d]", issue, g.Open, g.Review, g.Pending, g.Stale)
}
