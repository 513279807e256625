package api

import (
	"time"

	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
	"github.com/tandem/tandem/workspace"
)

// Briefing is what an agent reads first. Its lists are cut short, so that it is
// as small for a huge backlog as for a modest one.
type Briefing struct {
	Me SessionInfo
	// Lag is how far the caller's worktree is behind its base.
	Lag workspace.Lag
	// Questions are the project's open questions and blockers.
	Questions Section[Question]
	// Focus is nil when there is none. It may be an issue that waits to be taken over.
	Focus *Assignment
	// Rework was rejected; InProgress and Submitted are the caller's other issues.
	Rework, InProgress, Submitted Section[Assignment]
	Reviewable, ToLand, Ready     Section[todo.Issue]
	Blocked                       Section[WaitingIssue]
	// Pinned are the notes that every agent should know.
	Pinned Section[todo.Note]
	// Working is what other agents have in progress, and Died what agents that are gone left in progress.
	Working, Died Section[Holding]
	// InReview counts every issue in review.
	InReview    int
	WorkSession *todo.WorkSession
}

// Section is the first few items of a list, and how long the whole list is.
type Section[T any] struct {
	Items []T
	Total int
}

// Assignment is an issue, with where its work stopped.
type Assignment struct {
	todo.Issue
	Handoff *HandoffRecord `json:"handoff,omitempty"`
	// Rejection is the reviewer's reason, while the issue is rework.
	Rejection string `json:"rejection,omitempty"`
	// Asked is its latest open question or blocker.
	Asked string `json:"asked,omitempty"`
	// RejectionPoints are what that reviewer said of single lines.
	RejectionPoints []review.Point `json:"rejection_points,omitempty"`
	// Stale marks a submission that cannot be approved, because its branch has changed since.
	Stale bool `json:"stale,omitempty"`
	// Offered marks another session's issue that the caller takes over by working on it.
	Offered bool `json:"offered,omitempty"`
}

// WaitingIssue is an issue that cannot go on, and the unfinished work it depends on.
type WaitingIssue struct {
	Issue     todo.Issue `json:"issue"`
	DependsOn []todo.ID  `json:"depends_on"`
}

// SessionInfo is a session as others see it.
type SessionInfo struct {
	ID       session.ID   `json:"session"`
	Previous session.ID   `json:"previous_session,omitempty"`
	Name     string       `json:"name"`
	Agent    session.Kind `json:"agent"`
	Branch   string       `json:"branch"`
	// Worktree is a path, or empty if the worktree is gone.
	Worktree     string    `json:"worktree"`
	Current      bool      `json:"current"`
	Stale        bool      `json:"stale"`
	Started      time.Time `json:"started"`
	LastActivity time.Time `json:"last_activity"`
	AgeSeconds   int64     `json:"age_seconds"`
	Focus        todo.ID   `json:"focus,omitempty"`
	// Issues are the ones that it holds.
	Issues []todo.ID `json:"issues"`
}
