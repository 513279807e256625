package todo

// Follows reports whether commits made after the other issue's submission, in the
// worktree that the two share, belong to this one.
func (i *Issue) Follows(other *Issue) bool {
	submitted := other.Submission
	switch {
	case i.ID == other.ID:
		return false
	case i.Claim.At.After(submitted.At):
		// What was committed between the submission and this start is the other's.
		return i.Claim.Commit == submitted.Commit
	default:
		return i.Status == InProgress && i.Claim.Phase != Moved || i.Submission.At.After(submitted.At)
	}
}

// Approved reports whether the issue is closed as done.
func (i *Issue) Approved() bool { return i.Status == Closed && i.OutcomeTag == Done }
