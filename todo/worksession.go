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
	// Session is the first of the line of sessions that it belongs to.
	Session   session.ID `json:"session_id"`
	Issues    []ID       `json:"issues"`
	StartedAt time.Time  `json:"started_at"`
	EndedAt   time.Time  `json:"ended_at,omitzero"`
	StartSHA  string     `json:"start_sha,omitempty"`
	EndSHA    string     `json:"end_sha,omitempty"`
}
