package journal

import (
	"fmt"
	"strings"

	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/todo"
)

// Relative is another issue that names some of the same artifacts.
type Relative struct {
	ID      todo.ID     `json:"id"`
	Title   string      `json:"title"`
	Status  todo.Status `json:"status"`
	Shared  []string    `json:"shared"`
	Outcome string      `json:"outcome,omitempty"`
	// Rejections are the newest few approaches that it turned down.
	Rejections []string `json:"rejections"`
}

// NewRelative sums an issue up for the readers of another.
func NewRelative(issue todo.Issue, timeline []Entry, shared []string) Relative {
	const few, short = 3, 200
	said := Reasoning(timeline)
	relative := Relative{
		ID: issue.ID, Title: issue.Title, Status: issue.Status, Shared: shared[:min(len(shared), few)],
		Outcome: text.Clip(strings.TrimSpace(outcome(issue, said)), short), Rejections: []string{},
	}
	rejections := ofType(said, Rejection)
	for _, rejection := range rejections[:min(len(rejections), few)] {
		relative.Rejections = append(relative.Rejections, text.Clip(rejection.Text, short))
	}
	return relative
}

// String puts the relative on one line.
func (r Relative) String() string {
	s := fmt.Sprintf("%s %s [%s], shares %s", r.ID, text.Clip(r.Title, 100), r.Status, strings.Join(r.Shared, ", "))
	if r.Outcome != "" {
		s += "; outcome: " + r.Outcome
	}
	if len(r.Rejections) > 0 {
		s += "; rejected: " + strings.Join(r.Rejections, "; rejected: ")
	}
	return text.Line(s)
}
