// Package lease decides when a clone tells its team that a session is alive, and for how long.
//
// Only its own clone can see whether a session's agent still runs. Every other clone goes by the session's lease, which
// is kept by the database's clock.
package lease

import "time"

const (
	// heartbeatLease is the longest lease of an agent whose runner or MCP server sends heartbeats. It can be short,
	// because the heartbeats go on while the agent thinks.
	heartbeatLease = 5 * time.Minute
	// longestPause is the most time between two heartbeats, and between two renewals by a busy session's commands.
	longestPause = 30 * time.Second
)

// State is what the database says of a session's lease.
type State struct {
	// Held is false once the lease has ended.
	Held bool
	// Silence is the time since it was last renewed.
	Silence time.Duration
}

// DueAtCommand reports whether a command should renew its session's lease, where session.lease is length. Most need
// not, and so a read is one round trip.
func DueAtCommand(state State, length time.Duration) bool {
	return !state.Held || state.Silence > min(length/10, longestPause)
}

// Length is how long a lease lasts, given session.lease and whether heartbeats will renew it.
func Length(setting time.Duration, attended bool) time.Duration {
	if attended {
		return min(setting, heartbeatLease)
	}
	return setting
}

// HeartbeatPause is the time between two heartbeats. A lease outlasts three that are lost.
func HeartbeatPause(length time.Duration) time.Duration {
	return min(length/5, longestPause*2/3)
}

// Session is what a heartbeat knows of one of its own clone's sessions.
type Session struct {
	State
	// Running says that the session's agent or terminal can be seen to run, and Stale that it counts as gone here.
	Running, Stale bool
	// Attended says that the sender is this agent's own runner or MCP server, and so goes on for as long as it lives.
	Attended bool
}

// AtHeartbeat returns the lease that a heartbeat gives a session, or false to leave it as it is. A lease of zero ends
// it, so that other clones need not wait for an agent that is known to be gone.
func AtHeartbeat(s Session, length time.Duration) (time.Duration, bool) {
	if !s.Running {
		return 0, s.Stale && s.Held
	}
	// A lease that was renewed lately may be the short one of an agent that has its own heartbeats. To lengthen it
	// would keep the agent's issues from other clones for hours after its machine had died.
	renewedLately := s.Held && s.Silence < 2*HeartbeatPause(length)
	return Length(length, s.Attended), s.Attended || !renewedLately
}
