package query

import (
	"slices"
	"strings"

	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// Part is where in an issue a text is.
type Part string

// The parts, from the one that counts most.
const (
	InID          Part = "id"
	InTitle       Part = "title"
	InLabels      Part = "labels"
	InDescription Part = "description"
	InHandoff     Part = "handoff"
	InComment     Part = "comment"
	InLog         Part = "log"
)

func (p Part) weight() int {
	switch p {
	case InID:
		return 100
	case InTitle:
		return 64
	case InLabels:
		return 40
	case InDescription:
		return 32
	default:
		return 24
	}
}

// PartNamed takes the name of one of an issue's own parts, or an entry's type.
func PartNamed(name string) Part {
	switch name {
	case string(InTitle):
		return InTitle
	case string(InLabels):
		return InLabels
	case string(InDescription):
		return InDescription
	case string(journal.HandedOff), string(journal.Checkpoint):
		return InHandoff
	case string(journal.Comment):
		return InComment
	default:
		return InLog
	}
}

// Of is an issue's text in this part. It is empty for the timeline's parts.
func (p Part) Of(i *todo.Issue) string {
	switch p {
	case InID:
		return string(i.ID)
	case InTitle:
		return i.Title
	case InLabels:
		return strings.Join(slices.Concat(i.Labels, i.Aliases, i.External), " ")
	case InDescription:
		return strings.TrimSpace(i.Description + " " + i.Acceptance + " " + i.Goal + " " + i.Outcome)
	default:
		return ""
	}
}
