package lease

import (
	"testing"
	"time"
)

func TestDueAtCommand(t *testing.T) {
	for name, c := range map[string]struct {
		state  State
		length time.Duration
		want   bool
	}{
		"it has ended":                  {State{}, time.Hour, true},
		"it was just renewed":           {State{Held: true, Silence: time.Second}, time.Hour, false},
		"a long one, after a minute":    {State{Held: true, Silence: time.Minute}, time.Hour, true},
		"a short one, a fifth used up":  {State{Held: true, Silence: 2 * time.Second}, 10 * time.Second, true},
		"heartbeats keep it from being": {State{Held: true, Silence: HeartbeatPause(time.Hour)}, time.Hour, false},
	} {
		if got := DueAtCommand(c.state, c.length); got != c.want {
			t.Errorf("%s: due is %v", name, got)
		}
	}
}

func TestAtHeartbeat(t *testing.T) {
	held := State{Held: true, Silence: time.Minute}
	for name, c := range map[string]struct {
		session      Session
		length, want time.Duration
		changes      bool
	}{
		"a running agent":                {Session{State: held, Running: true}, time.Hour, time.Hour, true},
		"an attended one":                {Session{State: held, Running: true, Attended: true}, time.Hour, 5 * time.Minute, true},
		"never longer than the setting":  {Session{Running: true, Attended: true}, time.Minute, time.Minute, true},
		"another heartbeat came first":   {Session{State: State{Held: true}, Running: true}, time.Hour, time.Hour, false},
		"its own heartbeat shortens it":  {Session{State: State{Held: true}, Running: true, Attended: true}, time.Hour, 5 * time.Minute, true},
		"its own heartbeat is due":       {Session{State: State{true, 25 * time.Second}, Running: true}, time.Hour, time.Hour, false},
		"a silent name whose agent runs": {Session{State: held, Running: true, Stale: true}, time.Hour, time.Hour, true},
		"gone":                           {Session{State: held, Stale: true}, time.Hour, 0, true},
		"gone, and the team knows":       {Session{Stale: true}, time.Hour, 0, false},
		"cannot be seen":                 {Session{State: held}, time.Hour, 0, false},
	} {
		got, changes := AtHeartbeat(c.session, c.length)
		if got != c.want || changes != c.changes {
			t.Errorf("%s: got %v and %v, want %v and %v", name, got, changes, c.want, c.changes)
		}
	}
}
