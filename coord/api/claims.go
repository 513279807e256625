package api

import (
	"time"

	"github.com/tandem/tandem/session"
)

// Start is a request to start issues.
type Start struct {
	Move
	// Unblock starts an issue even though it is blocked.
	Unblock bool
}

// Sweep chooses issues in progress by who holds them.
type Sweep struct {
	Move
	// Session chooses one session's issues, and Idle those of every stale session
	// that has been silent for that long.
	Session session.ID
	Idle    time.Duration
}
