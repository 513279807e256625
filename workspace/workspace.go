// Package workspace holds worktrees, and the locks that keep the agents in them
// off each other's files. It is pure: it is handed facts and the time.
package workspace

import (
	"time"

	"github.com/tandem/tandem/session"
)

// Workspace is what Tandem knows of a worktree that git does not.
type Workspace struct {
	Worktree session.Worktree `json:"worktree"`
	Name     string           `json:"name"`
	// Branch is the one that Tandem made for it, if any.
	Branch string `json:"branch"`
	// Base is the branch that the work is to land on.
	Base string `json:"base,omitempty"`
	// StackedOn is the workspace whose branch it was started from, if that was for an issue.
	StackedOn session.Worktree `json:"stacked_on,omitempty"`
	// Squashed is its latest commit that was landed by squashing, so that Base has the changes but not the commit.
	Squashed  string    `json:"squashed,omitempty"`
	CreatedAt time.Time `json:"created_at"`
}
