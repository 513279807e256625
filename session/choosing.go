package session

import "time"

// Caller is who runs one command, and where.
type Caller struct {
	Actor Actor
	// Forced is the name that the caller gave itself with TD_SESSION_ID, if any.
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

// Choose says whose session this is, or reports false if the caller needs a new one. A caller with a forced name
// gets the session of that name. Any other gets its own session in this worktree; or the one that it had before
// a /clear; or one that an agent of the same kind left on this branch, so that a restart loses nothing.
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

// latest picks the most recently seen of the candidates that fit.
func latest(candidates []Candidate, fits func(Candidate) bool) (Session, bool) {
	var best *Candidate
	for i, s := range candidates {
		later := best == nil || s.LastSeen.After(best.LastSeen)
		if later && fits(s) {
			best = &candidates[i]
		}
	}
	if best == nil {
		return Session{}, false
	}
	return best.Session, true
}

// mayJoin reports whether a caller with no forced name may be in a session at all.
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

// mayCarryOn reports whether the caller looks like a restart of the agent that left a session.
func (c Caller) mayCarryOn(s Candidate) bool {
	abandoned := s.Stale && s.Forced == ""
	sameAgent := c.Actor.Kind.IsAgent() && s.Actor.Kind == c.Actor.Kind
	samePlace := s.Worktree == c.Worktree && (c.Branch == "" || s.Branch == c.Branch)
	return abandoned && sameAgent && samePlace
}
