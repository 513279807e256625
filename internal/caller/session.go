package caller

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"time"

	"github.com/tandem/tandem/session"
)

// Caller is what one command shows of who runs it, and where.
type Caller struct {
	Actor session.Actor
	// Forced is the value of TD_SESSION_ID.
	Forced   string
	Worktree session.Worktree
	// Branch is empty while HEAD is detached, which changes no session.
	Branch string
	// Attached marks an agent's MCP server or hook. Hosts do not always pass
	// TD_SESSION_ID on to those, so they join the session the agent last used.
	Attached bool
}

// Candidate is a running session that might be the caller's.
type Candidate struct {
	session.Session
	Stale    bool
	LastSeen time.Time
}

// Choose picks the caller's session from the candidates. It is the one under the
// caller's forced name; or else the one that the same actor or process has in
// this worktree; or else one that the same kind of agent left on this branch.
func (c Caller) Choose(candidates []Candidate) (session.Session, bool) {
	for _, fits := range []func(Candidate) bool{c.named, c.own, c.left} {
		var best *Candidate
		for i, s := range candidates {
			if fits(s) && (best == nil || s.LastSeen.After(best.LastSeen)) {
				best = &candidates[i]
			}
		}
		if best != nil {
			return best.Session, true
		}
		if c.Forced != "" {
			break
		}
	}
	return session.Session{}, false
}

func (c Caller) named(s Candidate) bool { return c.Forced != "" && s.Forced == c.Forced }

func (c Caller) own(s Candidate) bool {
	if s.Worktree != c.Worktree || s.Forced != "" && !c.Attached {
		return false
	}
	if c.Actor.Kind == session.Script {
		// Unnamed scripts are one worker: each command may come from a new shell.
		return s.Actor.Kind == session.Script && (s.Forced == "" || s.Actor.Is(c.Actor))
	}
	return s.Actor.Is(c.Actor) || s.Actor.SharesProcess(c.Actor)
}

func (c Caller) left(s Candidate) bool {
	return s.Stale && s.Forced == "" && c.Actor.Kind.IsAgent() && s.Actor.Kind == c.Actor.Kind &&
		s.Worktree == c.Worktree && (c.Branch == "" || s.Branch == c.Branch)
}

// Switched reports whether the caller has left the branch of its session s.
func (c Caller) Switched(s session.Session) bool {
	return s.Forced == "" && s.Branch != "" && c.Branch != "" && s.Branch != c.Branch
}

// Carry returns s as the caller now has it.
func (c Caller) Carry(s session.Session) session.Session {
	now := c.Actor
	if now.Is(s.Actor) {
		// A hook or a sandboxed shell may show only half of the actor.
		if now.Conversation == "" {
			now.Conversation = s.Actor.Conversation
		}
		if now.Process == "" {
			now.Process = s.Actor.Process
		}
	}
	if now.Kind == session.Script && s.Forced == "" {
		now.Process = ""
	}
	s.Actor, s.Worktree = now, c.Worktree
	if c.Branch != "" {
		s.Branch = c.Branch
	}
	return s
}

// Begin starts the caller's first session here. Its id follows from the caller,
// so that a command which cannot write still reports the id that a write would
// store. taken says which ids are in use.
func (c Caller) Begin(now time.Time, taken func(session.ID) bool) session.Session {
	s := c.Carry(session.Session{Forced: c.Forced, StartedAt: now, SeenAt: now})
	seed := "name " + c.Forced
	if c.Forced == "" {
		seed = fmt.Sprintf("%q %q", s.Actor, s.Worktree)
	}
	s.ID = freeID(seed, taken)
	s.Line = s.ID
	return s
}

// Succeed starts the session that takes over from s.
func (c Caller) Succeed(s session.Session, now time.Time, taken func(session.ID) bool) session.Session {
	next := c.Carry(s)
	next.ID, next.Previous = freeID(string(s.ID), taken), s.ID
	next.StartedAt, next.SeenAt = now, now
	return next
}

func freeID(seed string, taken func(session.ID) bool) session.ID {
	for sum := sha256.Sum256([]byte(seed)); ; sum = sha256.Sum256(sum[:]) {
		if id := session.ID("ses_" + hex.EncodeToString(sum[:3])); !taken(id) {
			return id
		}
	}
}

// Stale reports whether a session's claims and locks no longer bind anyone:
// its process is gone or, where that says nothing, it has been silent for longer
// than the lease. A forced name or a script outlives any one process.
func Stale(s session.Session, pulse Pulse, silence, lease time.Duration) bool {
	switch {
	case s.Ended():
		return true
	case pulse == Unknown || s.Forced != "" || s.Actor.Kind == session.Script:
		return silence > lease
	default:
		return pulse == Gone
	}
}
