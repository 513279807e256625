package api

import (
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// Result is what a write did to one issue.
type Result struct {
	Action  Action      `json:"action"`
	ID      todo.ID     `json:"id"`
	Status  todo.Status `json:"status"`
	Session session.ID  `json:"session"`
	// Repeated says that it had been done already, and nothing changed.
	Repeated bool `json:"repeated,omitempty"`
	// Worktree is where the issue's code is, if that is not where the caller is.
	Worktree string `json:"worktree,omitempty"`
	// Git is the commit that was started from, submitted or judged.
	Git          Revision            `json:"git,omitzero"`
	Independence review.Independence `json:"independence,omitempty"`
	// ChangedSince lists the files of an approved commit that have changed since.
	ChangedSince []string   `json:"changed_since_submission,omitempty"`
	Issue        todo.Issue `json:"issue"`
	// Related are the closest other issues to one that was created or started.
	Related []journal.Relative `json:"related,omitempty"`
}

// Revision is a commit, and the branch it was on.
type Revision struct {
	Branch string `json:"branch,omitempty"`
	Commit string `json:"commit_sha,omitempty"`
}

// Action is what was done, in the past tense.
type Action string

// The actions on an issue.
const (
	Created         Action = "created"
	Updated         Action = "updated"
	Deleted         Action = "deleted"
	Restored        Action = "restored"
	Started         Action = "started"
	Unstarted       Action = "unstarted"
	Focused         Action = "focused"
	Blocked         Action = "blocked"
	Unblocked       Action = "unblocked"
	ReviewRequested Action = "review_requested"
	Approved        Action = "approved"
	Rejected        Action = "rejected"
	Closed          Action = "closed"
	Reopened        Action = "reopened"
)
