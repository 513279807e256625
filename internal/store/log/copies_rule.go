package log

import (
	"slices"

	"github.com/tandem/tandem/session"
)

// A project can come to have several copies of its log: git stash pop and a restored backup both put an old one beside
// the link in the git directory. This file decides between them, and touches no file.

// outline is one copy of the log, reduced to what is needed to compare it with another.
type outline struct {
	steps []step
	// damaged says that a line could not be read, so that the copy may hold more than its steps.
	damaged bool
}

// step is one transaction of an outline.
type step struct {
	origin
	// content is a digest of the transaction's changes.
	content [16]byte
}

// origin tells a transaction from every other, even after a redaction has changed its words or a join its number.
type origin struct {
	unixNano int64
	session  session.ID
	command  string
}

func (r Record) origin() origin { return origin{r.At.UnixNano(), r.Session, r.Command} }

// beginsWith reports whether o has all of other's transactions, in the same places. Their words may differ only if o
// went on to a redaction that other never saw.
func (o outline) beginsWith(other outline) bool {
	if other.damaged || len(other.steps) > len(o.steps) {
		return false
	}
	later := o.steps[len(other.steps):]
	redactedSince := slices.ContainsFunc(later, func(s step) bool { return s.command == redactCommand })
	for i, theirs := range other.steps {
		ours := o.steps[i]
		wordsAgree := ours.content == theirs.content || redactedSince
		if ours.origin != theirs.origin || !wordsAgree {
			return false
		}
	}
	return true
}

// fate is what becomes of one copy of the log.
type fate int

const (
	// carriedOn is the copy that becomes the log.
	carriedOn fate = iota
	// superseded is a copy that the log begins with. It is the only kind that may be dropped.
	superseded
	// diverged is a copy that may hold something that the log lacks. It is kept until it has been joined.
	diverged
)

// chooseLog gives each copy its fate. The copies come in order of preference, which decides between those that have
// diverged: the first sound one is carried on, or whichever copy continues it furthest.
func chooseLog(copies []outline) []fate {
	chosen := max(0, slices.IndexFunc(copies, func(o outline) bool { return !o.damaged }))
	for i, candidate := range copies {
		longer := len(candidate.steps) > len(copies[chosen].steps)
		continuesChosen := longer && candidate.beginsWith(copies[chosen])
		if continuesChosen && !candidate.damaged {
			chosen = i
		}
	}
	fates := make([]fate, len(copies))
	for i, other := range copies {
		switch {
		case i == chosen:
			fates[i] = carriedOn
		case copies[chosen].beginsWith(other):
			fates[i] = superseded
		default:
			fates[i] = diverged
		}
	}
	return fates
}
