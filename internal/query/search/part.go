package search

import (
	"slices"
	"strings"

	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/query"
	"github.com/tandem/tandem/todo"
)

func weightOf(p query.Part) int {
	switch p {
	case query.InID:
		return 100
	case query.InTitle:
		return 64
	case query.InLabels:
		return 40
	case query.InDescription:
		return 32
	default:
		return 24
	}
}

// PartNamed takes the name of one of an issue's own parts, or an entry's type.
func PartNamed(name string) query.Part {
	switch name {
	case string(query.InTitle):
		return query.InTitle
	case string(query.InLabels):
		return query.InLabels
	case string(query.InDescription):
		return query.InDescription
	case string(journal.HandedOff), string(journal.Checkpoint):
		return query.InHandoff
	case string(journal.Comment):
		return query.InComment
	default:
		return query.InLog
	}
}

// TextOf is an issue's text in one part. It is empty for the timeline's parts.
func TextOf(i *todo.Issue, p query.Part) string {
	switch p {
	case query.InID:
		return string(i.ID)
	case query.InTitle:
		return i.Title
	case query.InLabels:
		return strings.Join(slices.Concat(i.Labels, i.Aliases, i.External), " ")
	case query.InDescription:
		return strings.TrimSpace(i.Description + " " + i.Acceptance + " " + i.Goal + " " + i.Outcome)
	default:
		return ""
	}
}
