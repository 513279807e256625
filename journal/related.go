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

// AsRelative sums the issue up for another, with which it shares some artifacts.
func (p Pack) AsRelative(shared []string) Relative {
	const short = 200
	said := Reasoning(p.Timeline)
	relative := Relative{
		ID: p.Issue.ID, Title: p.Issue.Title, Status: p.Issue.Status, Shared: few(shared),
		Outcome: text.Clip(strings.TrimSpace(outcome(p.Issue, said)), short), Rejections: []string{},
	}
	for _, rejection := range few(ofType(said, Rejection)) {
		relative.Rejections = append(relative.Rejections, text.Clip(rejection.Text, short))
	}
	return relative
}

func few[T any](items []T) []T { return items[:min(len(items), 3)] }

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
