package session

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"time"
)

// Restarted reports whether the caller has the session s only because another run of its agent left it.
func (c Caller) Restarted(s Session) bool {
	sameRun := s.Actor.Is(c.Actor) || s.Actor.SharesProcess(c.Actor)
	return s.Forced == "" && s.Actor.Kind.IsAgent() && !sameRun
}

// Switched reports whether the caller has left the branch of its session s, which calls for a successor.
// A session with a forced name goes with that name to any branch.
func (c Caller) Switched(s Session) bool {
	bothOnBranches := s.Branch != "" && c.Branch != ""
	return s.Forced == "" && bothOnBranches && s.Branch != c.Branch
}

// Carry carries on the session s: it returns s with the caller's actor, worktree and branch.
func (c Caller) Carry(s Session) Session {
	actor := c.Actor
	if actor.Is(s.Actor) {
		// One call may show only a part of the actor: a sandboxed shell shows no process.
		actor = actor.completedBy(s.Actor)
	}
	if actor.Kind == Script && s.Forced == "" {
		// Unnamed scripts share one session, so no one process stands for it.
		actor.Process = ""
	}
	s.Actor = actor
	s.Worktree = c.Worktree
	if c.Branch != "" {
		s.Branch = c.Branch
	}
	return s
}

// Begin starts the caller's first session here. Its id follows from the caller, so
// that a command which stores nothing reports the id that a later one will store.
// taken says which ids are in use.
func (c Caller) Begin(now time.Time, taken func(ID) bool) Session {
	s := c.Carry(Session{Forced: c.Forced, StartedAt: now, SeenAt: now})
	s.ID = freeID(seedOf(s), taken)
	s.Line = s.ID
	return s
}

// Succeed starts the session that takes over from s, in the same line and under the same label.
// taken says which ids are in use.
func (c Caller) Succeed(s Session, now time.Time, taken func(ID) bool) Session {
	next := c.Carry(s)
	next.ID = freeID(string(s.ID), taken)
	next.Previous = s.ID
	next.StartedAt, next.SeenAt = now, now
	next.HandedOn = false
	return next
}

// seedOf is the text that a first session's id is made from.
func seedOf(s Session) string {
	switch {
	case s.Forced != "":
		return "name " + s.Forced
	case s.Actor.Conversation != "":
		// The process is left out, because a hook sees it and a sandboxed shell does not.
		return fmt.Sprintf("conversation %s %q %q", s.Actor.Kind, s.Actor.Conversation, s.Worktree)
	default:
		return fmt.Sprintf("process %s %q %q", s.Actor.Kind, s.Actor.Process, s.Worktree)
	}
}

// freeID hashes the seed, again and again if need be, until that gives an id which is not taken.
func freeID(seed string, taken func(ID) bool) ID {
	sum := sha256.Sum256([]byte(seed))
	for {
		id := ID("ses_" + hex.EncodeToString(sum[:3]))
		if !taken(id) {
			return id
		}
		sum = sha256.Sum256(sum[:])
	}
}
