package journal

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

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

// Closest sums up the few candidates that have the most in common with the
// issue. Of two that are as close, one that turned something down comes first,
// and then the more recent.
func (p Pack) Closest(candidates []Pack) []Relative {
	type scored struct {
		Relative
		score  float64
		active time.Time
	}
	var found []scored
	own := p.Mentions()
	for _, candidate := range candidates {
		var shared []string
		score, theirs := 0.0, candidate.Mentions()
		for _, mention := range own {
			if slices.ContainsFunc(theirs, mention.same) {
				shared, score = append(shared, mention.name), score+mention.Weight()
			}
		}
		if score > 0 {
			found = append(found, scored{candidate.relative(shared), score, candidate.Issue.ActiveAt()})
		}
	}
	slices.SortStableFunc(found, func(a, b scored) int {
		return cmp.Or(cmp.Compare(b.score, a.score), min(len(b.Rejections), 1)-min(len(a.Rejections), 1), b.active.Compare(a.active))
	})
	closest := []Relative{}
	for _, relative := range few(found) {
		closest = append(closest, relative.Relative)
	}
	return closest
}

func (p Pack) relative(shared []string) Relative {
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
