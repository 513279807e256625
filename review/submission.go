package review

import (
	"time"

	"github.com/tandem/tandem/session"
)

// Submission is the exact code that was put up for review. It covers the commits
// after Since, up to and including Commit. It never covers uncommitted work.
type Submission struct {
	// Commit is empty where there is no git, or no commit yet.
	Commit string `json:"commit,omitempty"`
	// Since is the commit that the work started from.
	Since    string           `json:"since,omitempty"`
	Branch   string           `json:"branch,omitempty"`
	Worktree session.Worktree `json:"worktree,omitempty"`
	At       time.Time        `json:"at"`
}

// Empty reports whether the submission covers no commits, so that its diff shows nothing.
func (s Submission) Empty() bool { return s.Commit == "" || s.Commit == s.Since }

// BranchState is what has become of a submission's branch since it was submitted.
type BranchState struct {
	// Tip is the branch's latest commit. It is empty if the branch is gone.
	Tip string
	// GrewForNextIssue says that the branch still has the submitted commit, and that
	// the commits on top of it belong to another issue in the same worktree.
	GrewForNextIssue bool
	// OnlyCaughtUp says that the branch has only taken in its base.
	OnlyCaughtUp bool
}

// Stale reports whether the branch has moved away from what was submitted. A stale
// submission cannot be approved, because the reviewer has not seen the work as it is.
func (s Submission) Stale(branch BranchState) bool {
	moved := branch.Tip != "" && branch.Tip != s.Commit
	return moved && !branch.GrewForNextIssue && !branch.OnlyCaughtUp
}
