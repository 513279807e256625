package attempt

import (
	"cmp"
	"strings"

	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// WorkFacts are what the store says of an issue that a worker was given.
type WorkFacts struct {
	Status todo.Status
	// Held says that the worker's session holds the issue.
	Held bool
	// GaveUp says that the worker itself ended its claim.
	GaveUp bool
	// Question is the last that was asked during the attempt, answered or not, unless the worker answered it itself.
	Question string
	// Blocker is the last blocker that was recorded during the attempt.
	Blocker string
	// Remaining is what the attempt's last handoff says is left to do.
	Remaining []string
}

// AfterWork says what a worker's ending leads to. With no outcome, its work is to be submitted.
func AfterWork(facts WorkFacts, ending Ending) (outcome Outcome, reason string) {
	switch {
	case ending.Outcome == Trouble:
		return Trouble, ending.Reason
	case !facts.Held && facts.GaveUp:
		return Failed, "it gave the issue up"
	case !facts.Held && facts.Status != todo.Closed && ending.Outcome == CutOff:
		return CutOff, ending.Reason
	case !facts.Held:
		return Withdrawn, "the issue was closed, deleted or taken from its worker"
	case facts.Status == todo.InReview:
		// It has submitted the work itself, and how it ended after that does not matter.
		return "", ""
	case facts.Question != "":
		return Asked, facts.Question
	case facts.Status == todo.Blocked:
		return Blocked, cmp.Or(facts.Blocker, "no reason was given")
	case ending.Outcome != "":
		return ending.Outcome, ending.Reason
	case len(facts.Remaining) > 0:
		return HandedOff, "handed off with work remaining: " + strings.Join(facts.Remaining, "; ")
	default:
		return "", ending.Reason
	}
}

// AfterReview says what a review came to. during are the entries since it began, and stillSubmitted says
// that the commit still waits for a verdict. Only a recorded verdict counts, whatever the reviewer printed.
func (a Attempt) AfterReview(during []journal.Entry, stillSubmitted bool, ending Ending) (Outcome, string) {
	for _, entry := range during {
		isVerdict := entry.Type == journal.Reviewed && entry.Verdict.Commit == a.Commit
		if !isVerdict || entry.Agent == session.Terminal {
			continue
		}
		if entry.Verdict.Decision == review.Approved {
			return Approved, entry.Text
		}
		return Rejected, entry.Text
	}
	if !stillSubmitted {
		return Withdrawn, "the commit was judged, replaced or withdrawn meanwhile"
	}
	if question := askedAndLeft(during); question != "" {
		return Asked, question
	}
	switch ending.Outcome {
	case "":
		return NoVerdict, cmp.Or(ending.Reason, "the reviewer ended without td approve or td reject")
	case Failed, TimedOut:
		return NoVerdict, ending.Reason
	default:
		return ending.Outcome, ending.Reason
	}
}

// askedAndLeft is the last question among some entries, unless whoever asked it went on to answer it.
func askedAndLeft(entries []journal.Entry) string {
	var question journal.Entry
	for _, entry := range entries {
		switch {
		case entry.Type == journal.Question:
			question = entry
		case entry.Type == journal.Answer && entry.Session == question.Session:
			question = journal.Entry{}
		}
	}
	return question.Text
}
