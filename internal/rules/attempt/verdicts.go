package attempt

import (
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// MayJudge refuses a verdict from an agent that a run started, unless it is a reviewer's on the commit that it was
// given. Otherwise a reviewer that read one commit could approve the next, submitted while it was reading.
func (a Attempt) MayJudge(issue *todo.Issue) error {
	switch {
	case a.Role != Review:
		return fault.New(fault.Forbidden, "td run started you to work on %s, and another agent reviews", a.Issue).
			WithHint("finish your work and end; the run submits it")
	case issue.ID != a.Issue:
		return fault.New(fault.Forbidden, "td run started you to review %s, not %s", a.Issue, issue.ID).
			WithHint("read it with: td diff %s", a.Issue)
	case issue.Submission.Commit != a.Commit:
		return fault.New(fault.StaleSubmission, "you were given %s at commit %.7s, and it is submitted at %.7s",
			a.Issue, a.Commit, issue.Submission.Commit).
			WithHint("end now; the new commit gets a reviewer of its own")
	case !a.Open():
		return fault.New(fault.Forbidden, "your review of %s is over (%s)", a.Issue, a.Outcome).WithHint("end now")
	default:
		return nil
	}
}

// MayApprove is [Attempt.MayJudge] for an approval that the policy allows, with the given independence.
// It returns the independence to record.
func (a Attempt) MayApprove(
	issue *todo.Issue, policy review.Policy, independence review.Independence,
) (review.Independence, error) {
	if err := a.MayJudge(issue); err != nil {
		return "", err
	}
	if !a.Run.StartedByImplementer(issue.Implementers) {
		return independence, nil
	}
	if policy != review.Default {
		return "", fault.New(fault.CannotSelfApprove, "its implementer started your run, and the policy is %s", policy).
			WithHint("end now, and leave it for another reviewer")
	}
	return review.Declared, nil
}

// StartedByImplementer reports whether whoever started the run is one of an issue's implementers. That one chose
// the reviewer and its prompt, so the reviewer's independence is at best declared.
func (r Run) StartedByImplementer(implementers []review.Party) bool {
	standing, someoneElse := r.StartedBy.Standing(implementers)
	if !someoneElse || r.StartedBy.IsWorkerOn(implementers) {
		return true
	}
	// A script is never more than declared beside another script, and that includes the run's own workers.
	return standing != review.Independent && r.StartedBy.Actor.Kind != session.Script
}
