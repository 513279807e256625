package todo

import (
	"time"

	"github.com/tandem/tandem/session"
)

// WorkSessionID names a work session: "ws-" and some hex digits.
type WorkSessionID string

// WorkSession is a named stretch of work on several issues at once.
type WorkSession struct {
	ID   WorkSessionID `json:"id"`
	Name string        `json:"name"`
	// Session names its owner's line of sessions, by the first of them. So the work
	// session carries on when the agent restarts and gets a new session.
	Session   session.ID `json:"session_id"`
	Issues    []ID       `json:"issues"`
	StartedAt time.Time  `json:"started_at"`
	EndedAt   time.Time  `json:"ended_at,omitzero"`
	StartSHA  string     `json:"start_sha,omitempty"`
	EndSHA    string     `json:"end_sha,omitempty"`
}
