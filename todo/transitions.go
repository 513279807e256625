package todo

import (
	"time"

	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/session"
)

// This file says what each move does to an issue. The methods check nothing:
// ask [Issue.Allows] first whether the issue's status permits the move.

// Start puts the issue in progress. A holder that starts it again after a
// handoff is back at work, so the issue stops waiting for someone to carry on.
func (i *Issue) Start() {
	if i.Status == InProgress && i.Claim.Phase == HandedOff {
		i.Claim.Phase = Working
	}
	i.Status = InProgress
}

// Unstart ends the claim, and makes the issue open for anyone.
func (i *Issue) Unstart() {
	i.Status = Open
	i.Claim = Claim{}
}

// Block marks the issue as unable to go on. Its holder keeps the claim.
func (i *Issue) Block() { i.Status = Blocked }

// Unblock returns the issue to its holder, or makes it open if it has none.
func (i *Issue) Unblock() {
	i.Status = Open
	if i.Claim.Held() {
		i.Status = InProgress
	}
}

// Submit puts the issue in review. Its holder keeps the claim, so that a
// rejection knows where to go back to.
func (i *Issue) Submit(submission review.Submission, by session.ID) {
	i.Status = InReview
	i.Submission = submission
	i.RequestedBy = by
	i.Rework = false
	i.Claim.Phase = Working
}

// MarkReviewed records who gave the latest verdict, and when. An approval is this
// and then [Issue.Close] as [Done]. A rejection is this and then [Issue.SendBack].
func (i *Issue) MarkReviewed(by session.ID, at time.Time) {
	i.Reviewer = by
	i.ReviewedAt = at
}

// Close ends the work and the claim. See [Issue.NeedsReview] for when it may be
// closed as [Done] without an approval.
func (i *Issue) Close(tag OutcomeTag, by session.ID, at time.Time) {
	i.Status = Closed
	i.OutcomeTag = tag
	i.ClosedBy = by
	i.ClosedAt = at
	i.Rework = false
	i.Claim = Claim{}
}

// SendBack returns submitted work to a session for rework, because a reviewer
// rejected it or because it was approved and could not land. With no session to go
// back to, the issue is open for anyone.
//
// It leaves Reviewer and ReviewedAt alone. A failed landing is nobody's verdict,
// so after one they still name the approval.
func (i *Issue) SendBack(to session.ID) {
	wasApproved := i.Status == Closed
	if wasApproved {
		i.forgetClosing()
	}
	i.Rework = true
	if to == "" {
		i.Status = Open
		return
	}
	if wasApproved {
		// The approval ended the claim, and the submission remembers where the work is.
		i.Claim = Claim{Worktree: i.Submission.Worktree, Commit: i.Submission.Since, At: i.Submission.At}
	}
	i.Status = InProgress
	i.Claim.Session = to
	i.Claim.Phase = Working
}

// Reopen makes a closed issue open again, with no outcome and no submission.
// Its implementers stay on record, so they can still never approve it.
func (i *Issue) Reopen() {
	if i.Landing == Landed {
		i.PullRequest = "" // That one is merged, and further work gets its own.
	}
	i.forgetClosing()
	i.Status = Open
	i.Outcome = ""
	i.Submission = review.Submission{}
	i.Claim = Claim{}
}

func (i *Issue) forgetClosing() {
	i.OutcomeTag = ""
	i.Landing = ""
	i.ClosedBy = ""
	i.ClosedAt = time.Time{}
}

// Delete hides the issue and ends the claim. An issue in progress becomes open,
// because nobody will hold it if it is restored.
func (i *Issue) Delete(at time.Time) {
	i.DeletedAt = at
	i.Claim = Claim{}
	if i.Status == InProgress {
		i.Status = Open
	}
}

// Restore brings back a deleted issue.
func (i *Issue) Restore() { i.DeletedAt = time.Time{} }
