package journal

import (
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
)

// Type is what kind of statement an entry makes.
type Type string

// What people and agents state.
const (
	Progress      Type = "progress"
	Blocker       Type = "blocker"
	Decision      Type = "decision"
	Hypothesis    Type = "hypothesis"
	Tried         Type = "tried"
	Result        Type = "result"
	Orchestration Type = "orchestration"
	Finding       Type = "finding"
	Evidence      Type = "evidence"
	// Rejection is an approach that was turned down. A reviewer's rejection of
	// submitted work is an entry of type Reviewed.
	Rejection  Type = "rejection"
	Constraint Type = "constraint"
	Correction Type = "correction"
	Supersede  Type = "supersede"
	Redirect   Type = "redirect"
)

// What the commands record as an issue moves.
const (
	Opened    Type = "open"
	Started   Type = "start"
	Released  Type = "unstart"
	Unblocked Type = "unblock"
	HandedOff Type = "handoff"
	// Checkpoint is a handoff that a hook made.
	Checkpoint Type = "checkpoint"
	Submitted  Type = "review"
	Reviewed   Type = "verdict"
	Closed     Type = "close"
	Reopened   Type = "reopen"
	Comment    Type = "comment"
	// Question is put to a person by "td ask", and Answer is the reply to what was open before it.
	Question Type = "question"
	Answer   Type = "answer"
	// Audit is something done by force or from outside: a takeover, a broken
	// lock, a landing, a dependency abandoned.
	Audit Type = "audit"
	// Boundary marks where an agent's context was compacted.
	Boundary Type = "boundary"
)

func statements() []Type {
	return []Type{
		Progress, Blocker, Decision, Hypothesis, Tried, Result, Orchestration,
		Finding, Evidence, Rejection, Constraint, Correction, Supersede, Redirect,
	}
}

// Types lists every type.
func Types() []Type {
	return append(statements(), Opened, Started, Released, Unblocked, HandedOff, Checkpoint,
		Submitted, Reviewed, Closed, Reopened, Comment, Question, Answer, Audit, Boundary)
}

// Stated reports whether entries of this type are somebody's own words, as
// opposed to the record of a command.
func (t Type) Stated() bool { return slices.Contains(statements(), t) }

// ParseType reads an entry type in any letter case.
func ParseType(word string) (Type, error) {
	if t := Type(strings.ToLower(strings.TrimSpace(word))); slices.Contains(Types(), t) {
		return t, nil
	}
	return "", fault.New(fault.InvalidInput, "unknown entry type %q", text.Clip(word, 40)).
		WithHint("use one of: %s", text.Join(statements(), ", "))
}
