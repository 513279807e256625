package engine

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/rules/lease"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

func (t *Txn) leaseOf(s session.Session) lease.State {
	current, held := t.Lease(s.Line)
	return lease.State{Held: held, Silence: current.Silence}
}

// renewOwnLease tells the caller's team, if it has one, that the caller is alive.
func (t *Txn) renewOwnLease() {
	if t.InTeam() && lease.DueAtCommand(t.leaseOf(t.Me), t.lease()) {
		_, startedByRun := t.Assignment()
		t.RenewLease(t.Me.Line, lease.Length(t.lease(), startedByRun || t.Project.forRun))
	}
}

// RefuseLateWrite stops an agent that goes on with an issue which another clone took when its lease ended, as after a
// laptop has slept. Its handoff would stand in for the new holder's, and its block would stop that holder's work.
func (t *Txn) RefuseLateWrite(issue *todo.Issue) error {
	if !t.InTeam() || t.Holds(issue) {
		return nil
	}
	taker, lost := t.takerOfLapsed(issue.ID)
	if !lost || !t.Project.IsElsewhere(taker.Worktree) {
		return nil
	}
	refusal := fault.New(fault.Conflict, "your lease on %s ended, and %s took it", issue.ID, t.DescribeSession(taker.ID))
	if issue.Status == todo.Open {
		return refusal.WithHint("it is free again, so read `td context %s`, and then: td start %[1]s", issue.ID)
	}
	const hint = "say what you have with `td comment %s TEXT`, and take other work with: td next --claim"
	return refusal.WithHint(hint, issue.ID)
}

// takerOfLapsed finds who took an issue from the caller for being stale, if the caller has not taken it up since.
func (t *Txn) takerOfLapsed(id todo.ID) (taker session.Session, found bool) {
	for _, entry := range slices.Backward(t.Entries().Of(id)) {
		takesUp := entry.Type == journal.Started || entry.Type == journal.Submitted
		if takesUp && entry.Session == t.Me.ID {
			break
		}
		if entry.StaleHolder == t.Me.ID {
			return t.Sessions().Get(entry.Session)
		}
	}
	return session.Session{}, false
}

// signsFromElsewhere are the signs of life of another clone's session. Its process is never looked at, even on this
// machine, and the times in the log are by another clock.
func (t *Txn) signsFromElsewhere(s session.Session) session.SignsOfLife {
	signs := session.SignsOfLife{Pulse: func() session.Pulse { return session.PulseUnknown }}
	state := t.leaseOf(s)
	switch {
	case !t.InTeam():
		signs.Silence = t.Now.Sub(t.Tx.LastSeen(s, t.Now)) // this clone has left the team
	case t.Offline() != nil:
		signs.Silence = 0 // nothing is known, so what it holds stays its own
	case state.Held:
		signs.Silence = state.Silence
	default:
		signs.Silence = math.MaxInt64
	}
	return signs
}

// LastSeen is when a session last ran a command or, in another clone, renewed its lease. It is never later than now.
func (t *Txn) LastSeen(s session.Session, now time.Time) time.Time {
	if !t.InTeam() || !t.Project.IsElsewhere(s.Worktree) {
		return t.Tx.LastSeen(s, now)
	}
	if state := t.leaseOf(s); state.Held && !s.Ended() {
		return now.Add(-state.Silence)
	}
	return t.LastWrite(s, now)
}

// Heartbeat renews the leases of this clone's sessions whose agents still run, and ends those of the ones that are
// gone. It returns when to do so again, even if it fails.
func (p *Project) Heartbeat(ctx context.Context) (time.Duration, error) {
	usualPause := lease.HeartbeatPause(math.MaxInt64)
	if !p.InTeam() {
		return usualPause, nil
	}
	var served session.Actor
	if p.Options.Source == journal.FromMCP {
		who, _ := p.Identified() // if that fails, so does every tool, and the agent is told there
		served = who.Actor
	}
	pause, err := Peek(ctx, p, func(t *Txn) (time.Duration, error) {
		for _, s := range t.Sessions().Running() {
			if p.IsElsewhere(s.Worktree) {
				continue
			}
			length, changes := lease.AtHeartbeat(t.atHeartbeat(s, served), t.lease())
			if changes {
				t.RenewLease(s.Line, length)
			}
		}
		return lease.HeartbeatPause(t.lease()), nil
	})
	return cmp.Or(pause, usualPause), err
}

// RenewEveryLease renews the lease of each of this clone's sessions that is not stale.
func (p *Project) RenewEveryLease(ctx context.Context) error {
	_, err := Peek(ctx, p, func(t *Txn) (struct{}, error) {
		for _, s := range t.Sessions().Running() {
			if !p.IsElsewhere(s.Worktree) && !t.IsStale(s) {
				t.RenewLease(s.Line, t.lease())
			}
		}
		return struct{}{}, nil
	})
	return err
}

// atHeartbeat gathers the facts of a session. Served is the agent whose MCP server this process is, if any.
func (t *Txn) atHeartbeat(s session.Session, served session.Actor) lease.Session {
	signs := t.signsOfLife(s)
	// An untied script's process is some shell, which says nothing of whether the script goes on.
	hasPulse := s.Actor.Kind != session.Script || signs.Tied
	return lease.Session{
		State:    t.leaseOf(s),
		Running:  hasPulse && signs.Pulse() == session.PulseRunning,
		Stale:    t.IsStale(s),
		Attended: s.Actor.SharesProcess(served),
	}
}
