package runs

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/rules/attempt"
	"github.com/tandem/tandem/internal/rules/lease"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/session"
)

// KeepAlive renews the leases of the run and of its agents until ctx ends, however long an agent thinks without
// calling td. A renewal that fails is not reported, since the next may do.
func (r *Run) KeepAlive(ctx context.Context) {
	pause := lease.HeartbeatPause(math.MaxInt64)
	for {
		_, _ = engine.Read(ctx, r.p, func(t *engine.Txn) (struct{}, error) {
			pause = r.renew(t)
			return struct{}{}, nil
		})
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
	}
}

// renew is one heartbeat. It returns the time until the next.
func (r *Run) renew(t *engine.Txn) time.Duration {
	configured, _ := text.ParseDuration(t.Setting(engine.LeaseKey)) // it was checked when it was set
	length, _ := lease.AtHeartbeat(lease.Session{Running: true, Attended: true}, configured)
	sessions := t.Sessions().Named(r.name())
	for _, a := range t.Attempts().Open() {
		if a.Run.ID == r.record.ID {
			sessions = append(sessions, t.Sessions().Named(a.Name)...)
		}
	}
	for _, s := range sessions {
		t.Project.Store.MarkSeen(s, t.Now)
		t.RenewLease(s.Line, length)
	}
	return lease.HeartbeatPause(configured)
}

// abandoned reports whether the run that opened an attempt has died. Of another clone's, only the lease can say.
func abandoned(t *engine.Txn, a attempt.Attempt) bool {
	if !isElsewhere(t, a) {
		pulse := t.Project.PulseOf(a.Run.Process)
		if pulse != session.PulseUnknown {
			return pulse == session.PulseGone
		}
	}
	return !slices.ContainsFunc(t.Sessions().Named(a.Name), func(s session.Session) bool { return !t.IsStale(s) })
}

// isElsewhere reports whether an open attempt is another clone's.
func isElsewhere(t *engine.Txn, a attempt.Attempt) bool {
	return slices.ContainsFunc(t.Sessions().Named(a.Name), func(s session.Session) bool {
		return t.Project.IsElsewhere(s.Worktree)
	})
}

// hasDied reports whether a session is that of a run which was killed.
func hasDied(t *engine.Txn, s session.Session) bool {
	// A runner's own session has its name for a conversation. So has an agent's until it calls td, but no process.
	isRunners := s.Forced != "" && s.Actor.Conversation == s.Forced && s.Actor.Process != ""
	if isRunners && t.Project.IsElsewhere(s.Worktree) {
		return t.IsStale(s)
	}
	return isRunners && t.Project.PulseOf(s.Actor.Process) == session.PulseGone
}
