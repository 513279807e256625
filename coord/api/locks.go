package api

import (
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/workspace"
)

// CommitHook is git's pre-commit hook, after a change to it.
type CommitHook struct {
	Path      string `json:"path"`
	Installed bool   `json:"installed"`
	// Changed is false if it was so already.
	Changed bool `json:"changed"`
	// InWorktree says that the hook is one of the project's files, which other
	// worktrees get only when it is committed.
	InWorktree bool `json:"in_worktree"`
}

// Obstacle is another session's lock on something that the caller wants.
type Obstacle struct {
	// Path is the file or pattern that is wanted, from the worktree's root.
	Path string   `json:"path"`
	Lock LockInfo `json:"lock"`
	// Message says who holds it, where, and for what.
	Message string `json:"message"`
	// TypedPath is Path as the caller would have to type it in its own directory.
	TypedPath string `json:"-"`
}

// Refusal is the error, with the code locked, that obstacles amount to. It is nil
// if there are none.
func Refusal(obstacles []Obstacle) error {
	if len(obstacles) == 0 {
		return nil
	}
	messages := make([]string, len(obstacles))
	for i, o := range obstacles {
		messages[i] = o.Message
	}
	failure := fault.New(fault.Locked, "%s", lists.JoinFirst(5, messages, "\n"))
	first := obstacles[0]
	wait := "work on other files, or wait with: td lock --wait " + text.ShellPath(first.TypedPath)
	switch first.Lock.State {
	case LockAwaitsReview:
		return failure.WithHint("the lock ends once %s is reviewed and landed (td reviewable); %s", first.Lock.Issue, wait)
	case LockAwaitsLanding:
		return failure.WithHint("the lock ends with: td land %s; %s", first.Lock.Issue, wait)
	default:
		return failure.WithHint("%s", wait)
	}
}

// LockInfo is a lock as others see it.
type LockInfo struct {
	workspace.Lock
	Agent session.Kind `json:"agent"`
	// Worktree is the path of the holder's, or empty if that is gone or in another clone.
	Worktree string `json:"worktree"`
	// Elsewhere names the holder's worktree and clone, if that is another clone of the team.
	Elsewhere string `json:"elsewhere,omitempty"`
	// Current marks the caller's own lock.
	Current bool      `json:"current"`
	State   LockState `json:"state"`
	// Queue is nil if nobody waits for the lock. Only a list of the locks fills it in.
	Queue *LockQueue `json:"waiting,omitempty"`
}

// LockQueue is who waits for a lock, the longest first. It gives no right to go first.
type LockQueue []LockWaiter

// LockWaiter is a session that waits in "td lock --wait".
type LockWaiter struct {
	Session session.ID `json:"session"`
	// Name is for people to read.
	Name  string    `json:"name"`
	Since time.Time `json:"since"`
}

// LockState says why a lock holds, or that it does not.
type LockState string

// The states. Only a stale lock binds nobody.
const (
	LockHeld          LockState = "held"
	LockAwaitsReview  LockState = "awaits_review"
	LockAwaitsLanding LockState = "awaits_landing"
	LockStale         LockState = "stale"
)

// Lock is a request to lock files.
type Lock struct {
	// Patterns are files, directories or globs. The files need not exist.
	Patterns []string
	// Issue is what the locks are for, and end with. It defaults to the one that
	// the caller is working on, if any.
	Issue  string
	Shared bool
	// Wait is how long to wait for other sessions' locks to end.
	Wait time.Duration
}

// Unlock is a request to release locks.
type Unlock struct {
	// Patterns name locks, or the directories and globs that they lie in. None
	// means all of the caller's.
	Patterns []string
	// Issue, if given, limits the request to the locks of that issue.
	Issue string
	// Take also breaks other sessions' locks that overlap the patterns. It needs a
	// Reason, which is recorded, and which those sessions are told.
	Take   bool
	Reason string
}
