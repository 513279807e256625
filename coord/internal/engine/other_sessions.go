package engine

import (
	"cmp"
	"fmt"

	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/session"
)

// IsStale reports whether a session's agent is gone. The caller's own session is never stale.
func (t *Txn) IsStale(s session.Session) bool {
	if s.ID == t.Me.ID {
		return false
	}
	stale, known := t.stale[s.ID]
	if !known {
		stale = s.Stale(t.signsOfLife(s), t.lease())
		t.stale[s.ID] = stale
	}
	return stale
}

func (t *Txn) signsOfLife(s session.Session) session.SignsOfLife {
	if t.Project.IsElsewhere(s.Worktree) {
		return t.signsFromElsewhere(s)
	}
	known := t.Project.conversationOf(s)
	return session.SignsOfLife{
		Pulse:   func() session.Pulse { return known.Pulse(t.Project.PulseOf) },
		Tied:    known.Launcher != "",
		Silence: t.Now.Sub(t.LastSeen(s, t.Now)),
	}
}

// Alive reports whether a session is on record and not stale. An author from imported history is not on record.
func (t *Txn) Alive(id session.ID) bool {
	if stale, known := t.stale[id]; known && id != t.Me.ID {
		return !stale
	}
	s, ok := t.Sessions().Get(id)
	return ok && !t.IsStale(s)
}

// DescribeSession names a session in a message, as in: ses_1a2b3c (codex "parser" in /src/app).
func (t *Txn) DescribeSession(id session.ID) string {
	s, ok := t.Sessions().Get(id)
	if !ok {
		return string(id)
	}
	who := DescribeActor(s)
	place := t.Project.PlaceOf(s.Worktree)
	if id == t.Me.ID && t.InTeam() {
		// The caller is described in the log, for others to read. A path on this machine means nothing on theirs.
		place = placeInTeam(s.Worktree)
	}
	if place != "" {
		who += " in " + place
	}
	return fmt.Sprintf("%s (%s)", id, who)
}

// DescribeActor gives a session's kind of actor and its name, if it has one, as in: codex "parser".
func DescribeActor(s session.Session) string {
	name := sessionName(s)
	if name == "" {
		return string(s.Actor.Kind)
	}
	return fmt.Sprintf("%s %q", s.Actor.Kind, text.Clip(name, 40))
}

// sessionName is the label that a session was given, or else its TD_SESSION_ID.
func sessionName(s session.Session) string { return cmp.Or(s.Label, s.Forced) }

// LeaveNotice leaves a notice for another session's next command.
func (t *Txn) LeaveNotice(id session.ID, format string, args ...any) {
	s, ok := t.Sessions().Get(id)
	if !ok || id == t.Me.ID || s.Ended() {
		return
	}
	s.Tell(text.Clip(fmt.Sprintf(format, args...), 500))
	t.Sessions().Put(id, s)
}

// NameOf names the author of something for people to read, as in: codex "parser" (ses_1a2b3c).
// An author from imported history keeps the name that it came with.
func (t *Txn) NameOf(id session.ID) string {
	s, ok := t.Sessions().Get(id)
	if !ok {
		return string(id)
	}
	return fmt.Sprintf("%s (%s)", DescribeActor(s), id)
}
