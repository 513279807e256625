package session

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"time"
)

// Caller is who runs one command, and where.
type Caller struct {
	Actor Actor
	// Forced is the name that it goes by, from TD_SESSION_ID.
	Forced   string
	Worktree Worktree
	// Branch is empty while HEAD is detached, which changes no session.
	Branch string
	// Attached marks an agent's MCP server or hook. Hosts do not always pass
	// TD_SESSION_ID on to those, so they join the session that the agent last used.
	Attached bool
}

// Candidate is a running session that might be the caller's.
type Candidate struct {
	Session
	Stale bool
	// Cleared says that the host replaced the session's conversation with a new one.
	Cleared  bool
	LastSeen time.Time
}

// Choose picks the caller's session. A caller with a forced name has that name's.
// Any other has its own in this worktree, or else one that the same kind of agent
// left on this branch.
func (c Caller) Choose(candidates []Candidate) (Session, bool) {
	if c.Forced != "" {
		return latest(candidates, func(s Candidate) bool { return s.Forced == c.Forced })
	}
	for _, fits := range []func(Candidate) bool{c.owns, c.hadBeforeClear, c.mayCarryOn} {
		if chosen, ok := latest(candidates, fits); ok {
			return chosen, true
		}
	}
	return Session{}, false
}

func latest(candidates []Candidate, fits func(Candidate) bool) (Session, bool) {
	var best *Candidate
	for i, s := range candidates {
		if fits(s) && (best == nil || s.LastSeen.After(best.LastSeen)) {
			best = &candidates[i]
		}
	}
	if best == nil {
		return Session{}, false
	}
	return best.Session, true
}

func (c Caller) mayJoin(s Candidate) bool {
	return s.Worktree == c.Worktree && (s.Forced == "" || c.Attached)
}

func (c Caller) owns(s Candidate) bool {
	// Unnamed scripts are one worker, because each command may come from a new shell.
	unnamedScripts := c.Actor.Kind == Script && s.Actor.Kind == Script && s.Forced == ""
	return c.mayJoin(s) && (unnamedScripts || s.Actor.Is(c.Actor))
}

func (c Caller) hadBeforeClear(s Candidate) bool {
	return c.mayJoin(s) && s.Cleared && s.Actor.SharesProcess(c.Actor)
}

func (c Caller) mayCarryOn(s Candidate) bool {
	abandoned := s.Stale && s.Forced == ""
	sameAgent := c.Actor.Kind.IsAgent() && s.Actor.Kind == c.Actor.Kind
	samePlace := s.Worktree == c.Worktree && (c.Branch == "" || s.Branch == c.Branch)
	return abandoned && sameAgent && samePlace
}

// Restarted reports whether the caller has the session s only because another agent left it.
func (c Caller) Restarted(s Session) bool {
	sameRun := s.Actor.Is(c.Actor) || s.Actor.SharesProcess(c.Actor)
	return s.Forced == "" && s.Actor.Kind.IsAgent() && !sameRun
}

// Switched reports whether the caller has left the branch of its session s.
func (c Caller) Switched(s Session) bool {
	bothOnBranches := s.Branch != "" && c.Branch != ""
	return s.Forced == "" && bothOnBranches && s.Branch != c.Branch
}

// Carry returns s as the caller now has it.
func (c Caller) Carry(s Session) Session {
	actor := c.Actor
	if actor.Is(s.Actor) {
		// One call may show only a part of the actor: a sandboxed shell shows no process.
		actor = actor.completedBy(s.Actor)
	}
	if actor.Kind == Script && s.Forced == "" {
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

// Succeed starts the session that takes over from s.
func (c Caller) Succeed(s Session, now time.Time, taken func(ID) bool) Session {
	next := c.Carry(s)
	next.ID = freeID(string(s.ID), taken)
	next.Previous = s.ID
	next.StartedAt, next.SeenAt = now, now
	next.HandedOn = false
	return next
}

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
