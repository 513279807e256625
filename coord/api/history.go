package api

import (
	"time"

	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// Deed is one command that the caller ran.
type Deed struct {
	// Seq is its line's sequence number in the log.
	Seq     int64      `json:"seq"`
	Session session.ID `json:"session_id"`
	Command string     `json:"action_type"`
	// Kind and Subject name the first record that it changed.
	Kind    string    `json:"entity_type"`
	Subject string    `json:"entity_id"`
	Issues  []todo.ID `json:"issues"`
	At      time.Time `json:"timestamp"`
	Undone  bool      `json:"undone"`
}
