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
}

// Died reports whether the holder ended in the middle of the work. One that had handed off, or sent the issue ahead to
// a workspace, was no longer needed.
func (d Departure) Died() bool {
	passedOn := d.Claim.Phase == todo.HandedOff || d.Claim.Phase == todo.Moved
	return !passedOn && !d.ReturnedSince()
}

// ReturnedSince reports whether the issue came back only after the holder had gone. Most headless agents end once they
// have submitted or are blocked, and know nothing of a later rejection or answer.
func (d Departure) ReturnedSince() bool {
	for _, entry := range slices.Backward(d.Timeline) {
		rejected := entry.Verdict.Decision == review.Rejected
		unblockedByAnother := entry.Type == journal.Unblocked && entry.Session != d.Claim.Session
		if rejected || unblockedByAnother {
			return !entry.At.Before(d.LastSeen)
		}
	}
	return false
}
