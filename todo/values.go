package todo

import (
	"strings"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
)

// Status is where an issue stands in its lifecycle.
type Status string

// The lifecycle is open, in progress, in review, closed, with blocked to the side.
const (
	Open       Status = "open"
	InProgress Status = "in_progress"
	InReview   Status = "in_review"
	Blocked    Status = "blocked"
	Closed     Status = "closed"
)

// Statuses lists every status.
func Statuses() []Status { return []Status{Open, InProgress, InReview, Blocked, Closed} }

// ParseStatus reads a status as people type it.
func ParseStatus(word string) (Status, error) {
	return parseWord("status", word, Statuses(), map[string]Status{"review": InReview, "inprogress": InProgress})
}

// Type is the kind of work an issue is.
type Type string

// The types. An epic groups other issues and is never handed out itself.
const (
	Task     Type = "task"
	Feature  Type = "feature"
	Bug      Type = "bug"
	Chore    Type = "chore"
	Docs     Type = "docs"
	Refactor Type = "refactor"
	Test     Type = "test"
	Epic     Type = "epic"
)

// Types lists every type.
func Types() []Type { return []Type{Task, Feature, Bug, Chore, Docs, Refactor, Test, Epic} }

// ParseType reads a type as people type it.
func ParseType(word string) (Type, error) {
	return parseWord("type", word, Types(), map[string]Type{"story": Feature})
}

// Priority is how urgent an issue is. The more urgent compares lower.
type Priority string

// The priorities. P2 is the default.
const (
	P0 Priority = "P0"
	P1 Priority = "P1"
	P2 Priority = "P2"
	P3 Priority = "P3"
	P4 Priority = "P4"
)

// Priorities lists every priority, most urgent first.
func Priorities() []Priority { return []Priority{P0, P1, P2, P3, P4} }

// ParsePriority reads "P1", "1" or a word such as "high".
func ParsePriority(word string) (Priority, error) {
	return parseWord("priority", word, Priorities(), map[string]Priority{
		"0": P0, "critical": P0, "highest": P0,
		"1": P1, "high": P1,
		"2": P2, "medium": P2, "normal": P2, "default": P2,
		"3": P3, "low": P3,
		"4": P4, "lowest": P4, "none": P4,
	})
}

// OutcomeTag is how a closed issue ended.
type OutcomeTag string

// The outcome tags. Only Done needs a review.
const (
	Done       OutcomeTag = "done"
	Abandoned  OutcomeTag = "abandoned"
	Superseded OutcomeTag = "superseded"
)

// ParseOutcomeTag reads an outcome tag as people type it.
func ParseOutcomeTag(word string) (OutcomeTag, error) {
	return parseWord("outcome tag", word, []OutcomeTag{Done, Abandoned, Superseded}, nil)
}

// parseWord finds a known word or its synonym, in any letter case, and with "-" or a
// space in place of "_". An error calls the word by what, such as "status".
func parseWord[W ~string](what, word string, known []W, synonyms map[string]W) (W, error) {
	plain := strings.NewReplacer("-", "_", " ", "_").Replace(strings.ToLower(strings.TrimSpace(word)))
	for _, w := range known {
		if strings.EqualFold(string(w), plain) {
			return w, nil
		}
	}
	if w, ok := synonyms[plain]; ok {
		return w, nil
	}
	return "", fault.New(fault.InvalidInput, "unknown %s %q", what, text.Clip(word, 40)).
		WithHint("use one of: %s", text.Join(known, ", "))
}
