package session

import (
	"testing"
	"time"
)

func TestStale(t *testing.T) {
	const lease = time.Hour
	running := Session{Actor: agent("a", "p")}
	withName := Session{Actor: agent("a", "p"), Forced: "parser"}
	for _, c := range []struct {
		name    string
		session Session
		pulse   Pulse
		tied    bool
		// want is after a short silence, and wantLater after a long one.
		want, wantLater bool
	}{
		{"running", running, PulseRunning, false, false, false},
		{"gone", running, PulseGone, false, true, true},
		{"unseen", running, PulseUnknown, false, false, true},
		{"succeeded", Session{Actor: agent("a", "p"), EndedAt: time.Unix(1, 0)}, PulseRunning, false, true, true},
		{"a script", Session{Actor: Actor{Kind: Script}}, PulseGone, false, false, true},
		{"a name", withName, PulseGone, false, false, true},
		{"a name tied to a run that is over", withName, PulseGone, true, true, true},
		{"a name tied to a run that goes on", withName, PulseRunning, true, false, false},
	} {
		after := func(silence time.Duration) bool {
			signs := SignsOfLife{Pulse: func() Pulse { return c.pulse }, Tied: c.tied, Silence: silence}
			return c.session.Stale(signs, lease)
		}
		if after(lease/2) != c.want || after(2*lease) != c.wantLater {
			t.Errorf("%s: got %t, and later %t", c.name, after(lease/2), after(2*lease))
		}
	}
}
