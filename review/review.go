// Package review holds the rule of who may approve what, and the records of
// submissions and verdicts.
package review

import (
	"time"

	"github.com/tandem/tandem/session"
)

// Submission is the exact code that was put up for review.
type Submission struct {
	// Commit is empty where there is no git, or no commit yet.
	Commit string `json:"commit,omitempty"`
	// Since is the commit that the work started from.
	Since    string           `json:"since,omitempty"`
	Branch   string           `json:"branch,omitempty"`
	Worktree session.Worktree `json:"worktree,omitempty"`
	At       time.Time        `json:"at"`
}

// Decision is a reviewer's answer.
type Decision string

// The two answers.
const (
	Approved Decision = "approved"
	Rejected Decision = "changes_requested"
)

// Verdict is a decision about one submission.
type Verdict struct {
	Decision Decision `json:"decision"`
	// Independence is empty when an implementer sent its own work back.
	Independence Independence `json:"independence,omitempty"`
	Commit       string       `json:"commit,omitempty"`
	RequestedBy  session.ID   `json:"requested_by,omitempty"`
}
