package session

import "time"

// Pulse is what is known of whether a process or a conversation still runs.
type Pulse int

// A process in another container or on another machine has an unknown pulse.
const (
	PulseUnknown Pulse = iota
	PulseRunning
	PulseGone
)

// SignsOfLife are the facts that decide whether a session is stale.
type SignsOfLife struct {
	// Pulse says whether the session's agent or terminal still runs. It is called only where that matters.
	Pulse func() Pulse
	// Tied says that whoever started the agent tied the session to that one run.
	Tied bool
	// Silence is the time since the session's last command.
	Silence time.Duration
}

// Stale reports whether the session's agent is gone, so that its claims and locks bind nobody.
// Where that cannot be seen, a silence longer than the lease counts as gone.
func (s Session) Stale(signs SignsOfLife, lease time.Duration) bool {
	if s.Ended() {
		return true
	}
	leaseExpired := signs.Silence > lease

	// A script's next command may come from a new process, and so may the next command under
	// a TD_SESSION_ID. The end of the last process therefore proves nothing.
	untiedName := s.Forced != "" && !signs.Tied
	if s.Actor.Kind == Script || untiedName {
		return leaseExpired
	}
	pulse := signs.Pulse()
	if pulse == PulseUnknown {
		return leaseExpired
	}
	return pulse == PulseGone
}
