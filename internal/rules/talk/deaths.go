package talk

import (
	"slices"
	"time"

	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/todo"
)

// Departure is what is known of a holder that is gone, and whose issue is in progress.
type Departure struct {
	Claim    todo.Claim
	LastSeen time.Time
	// Timeline is the issue's, for as long as it was that holder's.
	Timeline []journal.Entry
	// Dismissed says that it was a run's worker, and ended normally or was stopped by its run.
	Dismissed bool
	// Imported says that it is an author from imported history, who was never here.
	Imported bool
}

// Died reports whether the holder ended in the middle of the work. One that had handed off, or sent the issue ahead to
// a workspace, was no longer needed.
func (d Departure) Died() bool {
	passedOn := d.Claim.Phase == todo.HandedOff || d.Claim.Phase == todo.Moved
	return !passedOn && !d.Excused()
}

// Excused reports whether nothing more was expected of the holder, so that its issue is simply ready.
func (d Departure) Excused() bool {
	return d.Dismissed || d.Imported || d.returnedSince()
}

// returnedSince reports whether the issue came back only after the holder had gone. Most headless agents end once they
// have submitted or are blocked, and know nothing of a later rejection or answer.
func (d Departure) returnedSince() bool {
	for _, entry := range slices.Backward(d.Timeline) {
		rejected := entry.Verdict.Decision == review.Rejected
		unblockedByAnother := entry.Type == journal.Unblocked && entry.Session != d.Claim.Session
		if rejected || unblockedByAnother {
			return !entry.At.Before(d.LastSeen)
		}
	}
	return false
}
