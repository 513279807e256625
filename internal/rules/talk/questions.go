// Package talk holds the rules of talking to a working agent: which questions are open, what is news to the holder
// of an issue, and whether that holder died. They are pure.
package talk

import (
	"slices"

	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/review"
)

// Exchange is a question or a blocker, and what became of it.
type Exchange struct {
	Asked *journal.Entry
	// Ended is the answer, or whatever else made one needless, such as closing the issue. It is nil while open.
	Ended *journal.Entry
}

// Asks reports whether entries of this type wait for someone.
func Asks(kind journal.Type) bool { return kind == journal.Question || kind == journal.Blocker }

// Said reports whether entries of this type are somebody's words, which a later entry can correct.
func Said(kind journal.Type) bool {
	others := []journal.Type{journal.Comment, journal.HandedOff, journal.Question, journal.Answer}
	return kind.Stated() || slices.Contains(others, kind)
}

// Exchanges lists a timeline's questions and blockers, oldest first.
func Exchanges(timeline []journal.Entry) []Exchange {
	var exchanges []Exchange
	for n := range timeline {
		entry := &timeline[n]
		// An answer that was corrected did still answer. One that was undone did not.
		if entry.Dismissed || entry.Suggested {
			continue
		}
		if Asks(entry.Type) && entry.Stands() {
			exchanges = append(exchanges, Exchange{Asked: entry})
		}
		if !MayEnd(entry) {
			continue
		}
		questions := openQuestions(exchanges)
		for i, exchange := range exchanges {
			if exchange.Ended == nil && ends(entry, exchange.Asked, questions) {
				exchanges[i].Ended = entry
			}
		}
	}
	return exchanges
}

// MayEnd reports whether an entry is of a kind that can end a question or a blocker.
func MayEnd(entry *journal.Entry) bool {
	return entry.Type == journal.Answer || goesOn(entry) || closes(entry)
}

// ends reports whether an entry ends a question or a blocker, given all the questions that are open.
func ends(entry, asked *journal.Entry, questions []*journal.Entry) bool {
	if entry.Type != journal.Answer {
		// Work can go on around a question, so only a blocker ends when it does.
		return closes(entry) || asked.Type == journal.Blocker
	}
	if entry.Answers == "" && len(questions) == 0 {
		return true
	}
	isAnswered := func(other *journal.Entry) bool { return entry.Answers == "" || entry.Answers == other.ID }
	if asked.Type == journal.Question || entry.Answers == asked.ID {
		return isAnswered(asked)
	}
	// An agent often asks and then blocks its issue, so its blocker ends with its last question. But if a person has
	// blocked the issue for a reason of their own, an answer to the agent's question must not lift that.
	var hasAsked bool
	for _, question := range questions {
		if question.Session != asked.Session {
			continue
		}
		if !isAnswered(question) {
			return false
		}
		hasAsked = true
	}
	return hasAsked
}

func openQuestions(exchanges []Exchange) []*journal.Entry {
	var questions []*journal.Entry
	for _, exchange := range exchanges {
		if exchange.Ended == nil && exchange.Asked.Type == journal.Question {
			questions = append(questions, exchange.Asked)
		}
	}
	return questions
}

func goesOn(entry *journal.Entry) bool {
	return entry.Type == journal.Unblocked || entry.Type == journal.Submitted
}

// closes includes a reopening, since an issue that was found merged is closed with no entry of that type.
func closes(entry *journal.Entry) bool {
	return entry.Type == journal.Closed || entry.Type == journal.Reopened || entry.Verdict.Decision == review.Approved
}
