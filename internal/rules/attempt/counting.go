package attempt

import (
	"fmt"
	"slices"

	"github.com/tandem/tandem/internal/text"
)

// History is an issue's attempts, oldest first.
type History []Attempt

// Last returns the latest attempt in a role, or the zero Attempt.
func (h History) Last(role Role) Attempt {
	for _, a := range slices.Backward(h) {
		if a.Role == role {
			return a
		}
	}
	return Attempt{}
}

// Tally is what counts against an issue.
type Tally struct {
	// Attempts counts the workers whose work did not reach a reviewer, or failed its check on landing.
	Attempts int
	// Rounds counts the times that a run's review sent the work back. A person may reject as often as they like.
	Rounds int
}

// Tally counts over the whole life, so that neither a new run nor a change of status starts it again.
func (h History) Tally() Tally {
	var tally Tally
	for _, a := range h {
		switch a.Outcome {
		case Failed, TimedOut, NoChange, HandedOff, Unreviewed:
			tally.Attempts++
		case Rejected:
			tally.Rounds++
		case Overtaken:
			// A reviewer that commits its mends in the workspace makes every submission stale, for ever.
			if a.Role == Review {
				tally.Rounds++
			}
		}
	}
	return tally
}

// Exhausted says why the issue gets no further worker, or "" if it does. An issue that was set aside and that
// someone has unblocked gets one more, and is set aside again if that fails too.
func (h History) Exhausted(limit Tally) string {
	total := h.Tally()
	recent := h.sinceSetAside().Tally()
	switch {
	case total.Attempts >= limit.Attempts && recent.Attempts > 0:
		return fmt.Sprintf("%s failed; the last: %s", text.Count(total.Attempts, "attempt"), h.lastReason())
	case total.Rounds >= limit.Rounds && recent.Rounds > 0:
		return fmt.Sprintf("rejected in %s; the last: %s", text.Count(total.Rounds, "review round"), h.lastReason())
	default:
		return ""
	}
}

func (h History) sinceSetAside() History {
	for i, a := range slices.Backward(h) {
		if a.SetAside {
			return h[i+1:]
		}
	}
	return h
}

// lastReason is the reason of the latest attempt that counted.
func (h History) lastReason() string {
	for _, a := range slices.Backward(h) {
		counted := History{a}.Tally()
		if counted != (Tally{}) {
			return a.Reason
		}
	}
	return ""
}

// PassedCheck reports whether a commit has passed a run's check since a run's worker last had the issue.
func (h History) PassedCheck(commit string) bool {
	check := h.Last(Check)
	return check.Outcome == Passed && check.Commit == commit && check.Number > h.Last(Work).Number
}

// Silences counts how often each reviewer has read a commit and given no verdict.
func (h History) Silences(commit string) map[Agent]int {
	silences := map[Agent]int{}
	for _, a := range h {
		if a.Outcome == NoVerdict && a.Commit == commit {
			silences[a.Agent]++
		}
	}
	return silences
}

// OutcomeOfConflict says whose fault it is that a submission conflicts with its base, whose tip is given. It is the
// worker's only if the base has stood still since it began. In a busy file an issue may be overtaken many times,
// but each time something else has landed, so that cannot go on for ever.
func (h History) OutcomeOfConflict(baseTip string) Outcome {
	if h.Last(Work).Base == baseTip {
		return Failed
	}
	return Overtaken
}

// Dismissed reports whether the worker that ran under a name has ended normally, or was stopped by its run. One that
// crashed, timed out or lost its run was not dismissed.
func (h History) Dismissed(name string) bool {
	for _, a := range h {
		if a.Role != Work || a.Name != name {
			continue
		}
		// A worker whose work is refused fails too, but only after it has ended normally.
		crashed := a.Outcome == Failed && a.Stage != Submitting
		lostItsRun := a.Outcome == CutOff && a.Reason == RunDied
		return !a.Open() && !crashed && !lostItsRun && a.Outcome != TimedOut
	}
	return false
}
