package session

import (
	"slices"
	"strings"
	"time"
)

// ID names a session: "ses_" and some hex digits. Imported history keeps
// whatever its own tool called the author.
type ID string

// Worktree names a git worktree in a way that survives moving it: git's own name
// for a linked one, or [MainWorktree].
//
// In a team it starts with its clone's id, as in "1a2b3c:parser". Git allows no colon in a name. Those of the
// clone in which the history began have no id, as they had none while it was alone.
type Worktree string

// In is the name that a worktree of the clone with some id has in a team.
func (w Worktree) In(clone string) Worktree {
	if clone == "" {
		return w
	}
	return Worktree(clone) + ":" + w
}

// Split undoes In.
func (w Worktree) Split() (clone string, name Worktree) {
	clone, rest, hasClone := strings.Cut(string(w), ":")
	if !hasClone {
		return "", w
	}
	return clone, Worktree(rest)
}

// IsMain reports whether w is the main worktree of its clone.
func (w Worktree) IsMain() bool {
	_, name := w.Split()
	return name == MainWorktree
}

// MainWorktree is the repository's first checkout, or the whole project where
// there is no git.
const MainWorktree Worktree = "."

// Session is an actor's work on one branch of one worktree.
type Session struct {
	ID ID `json:"id"`
	// Line is the first session of the chain of successors that this one is in.
	Line     ID `json:"line"`
	Previous ID `json:"previous,omitempty"`
	// Label is a name for people to read.
	Label string `json:"label,omitempty"`
	// Forced is the TD_SESSION_ID that stands for this session everywhere.
	Forced    string    `json:"forced,omitempty"`
	Actor     Actor     `json:"actor"`
	Worktree  Worktree  `json:"worktree"`
	Branch    string    `json:"branch,omitempty"`
	StartedAt time.Time `json:"started_at"`
	// SeenAt is roughly when the session was last active. The exact time is kept
	// outside the log, and this stands in for it if that is lost.
	SeenAt  time.Time `json:"seen_at"`
	EndedAt time.Time `json:"ended_at,omitzero"`
	// HandedOn says that another session has taken over an issue that this one handed off.
	HandedOn bool `json:"handed_on,omitempty"`
	// Notices are the latest things that others did to this session's work.
	Notices []Notice `json:"notices,omitempty"`
}

// Notice tells a session what another did to its work, such as taking its issue or breaking
// its lock. Each has a higher number than the last, also from a session to its successor.
type Notice struct {
	Number int    `json:"number"`
	Text   string `json:"text"`
	// Entry is the id of a timeline's entry that is told whole, in place of Text.
	Entry string `json:"entry,omitempty"`
}

const noticesKept = 20

// Tell leaves a notice for the session's next command.
func (s *Session) Tell(text string) { s.leave(Notice{Text: text}) }

// TellOf leaves a notice that stands for the entry with this id.
func (s *Session) TellOf(entry string) { s.leave(Notice{Entry: entry}) }

func (s *Session) leave(notice Notice) {
	notice.Number = 1
	if n := len(s.Notices); n > 0 {
		notice.Number = s.Notices[n-1].Number + 1
	}
	kept := s.Notices[max(0, len(s.Notices)-noticesKept+1):]
	s.Notices = append(slices.Clip(kept), notice)
}

// Ended reports whether the session was succeeded or cleaned up.
func (s Session) Ended() bool { return !s.EndedAt.IsZero() }
