package todo

import (
	"time"

	"github.com/tandem/tandem/session"
)

// Claim is one session's exclusive hold on an issue. It lasts through review, so
// that a rejection knows where to go back to.
type Claim struct {
	Session session.ID `json:"session"`
	// Worktree is where the issue's code is, which after a takeover may not be
	// where its holder is.
	Worktree session.Worktree `json:"worktree"`
	Phase    Phase            `json:"phase"`
	// Commit and At are where and when the work began; a takeover keeps both.
	Commit string    `json:"commit,omitempty"`
	At     time.Time `json:"at"`
}

// Phase is the last thing that the holder did, as far as it bears on who else
// may carry on.
type Phase string

// The phases of a claim.
const (
	Started   Phase = "started"
	Working   Phase = "working"
	HandedOff Phase = "handed_off"
	// Moved is a claim sent ahead to a new workspace, for whoever works there.
	Moved Phase = "moved"
)

// Held reports whether anyone holds the issue.
func (c Claim) Held() bool { return c.Session != "" }

// Focus is the issue that a session's commands mean when they name none. An empty
// Issue is the choice to have no focus.
type Focus struct {
	Session session.ID `json:"session"`
	Issue   ID         `json:"issue"`
	// Offered marks a handed-off issue that the session found waiting for it.
	Offered bool `json:"offered,omitempty"`
}
