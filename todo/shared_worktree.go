package todo

// Follows reports whether commits made after the other issue's submission, in the
// worktree that the two share, belong to this one. That is so when an agent submits
// one issue and goes on to the next on the same branch.
func (i *Issue) Follows(other *Issue) bool {
	if i.ID == other.ID {
		return false
	}
	submitted := other.Submission
	if i.Claim.At.After(submitted.At) {
		// Anything committed between the submission and this issue's start is more of the other's work.
		return i.Claim.Commit == submitted.Commit
	}
	stillAtWork := i.Status == InProgress && i.Claim.Phase != Moved
	submittedLater := i.Submission.At.After(submitted.At)
	return stillAtWork || submittedLater
}
