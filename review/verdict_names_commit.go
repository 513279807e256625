package review

import (
	"strings"

	"github.com/tandem/tandem/session"
)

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
	// Commit is the submitted commit. The verdict says nothing of any later one.
	Commit      string     `json:"commit,omitempty"`
	RequestedBy session.ID `json:"requested_by,omitempty"`
}

// MatchesCommit reports whether the commit that a reviewer says it has read is the
// submitted one. If it is not, the work was submitted again in the meantime, and the
// verdict must be refused.
//
// The hash may be abbreviated, and in either letter case. A reviewer who gives none
// judges whatever is submitted.
func (s Submission) MatchesCommit(hash string) bool {
	return strings.HasPrefix(s.Commit, strings.ToLower(hash))
}
