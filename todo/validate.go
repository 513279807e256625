package todo

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
)

const (
	maxLine   = 1000 // characters of a title, a sprint, a label or a reference
	maxItems  = 1000 // labels, dependencies, patterns or references on one issue
	maxPoints = 1000
)

// Validate checks the fields that people set, against the stated limits.
func (i *Issue) Validate() error {
	switch {
	case strings.TrimSpace(i.Title) == "":
		return fault.New(fault.InvalidInput, "an issue needs a title")
	case !slices.Contains(Types(), i.Type):
		return fault.New(fault.InvalidInput, "unknown type %q", i.Type)
	case !slices.Contains(Priorities(), i.Priority):
		return fault.New(fault.InvalidInput, "unknown priority %q", i.Priority)
	case i.Points < 0 || i.Points > maxPoints:
		return fault.New(fault.InvalidInput, "points go from 0 to %d, not %d", maxPoints, i.Points)
	case max(len(i.Labels), len(i.DependsOn), len(i.Touches), len(i.External)) > maxItems:
		return fault.New(fault.InvalidInput,
			"the limit is %d each of labels, dependencies, patterns and references on an issue", maxItems)
	}
	// The first of these checks to fail is the one reported.
	return cmp.Or(
		checkLines("the title", maxLine, i.Title),
		checkLines("the sprint", maxLine, i.Sprint),
		checkLines("a label", maxLine, i.Labels...),
		checkLines("a pattern", text.MaxPattern, i.Touches...),
		checkLines("a reference", maxLine, i.External...),
		text.Check("the description", i.Description),
		text.Check("the acceptance criteria", i.Acceptance),
		text.Check("the goal", i.Goal),
	)
}

// checkLines checks one-line values, which may have at most limit characters. An error calls them by name.
func checkLines(name string, limit int, values ...string) error {
	for _, value := range values {
		length := utf8.RuneCountInString(value)
		if length > limit {
			return fault.New(fault.InvalidInput, "%s has %d characters; the limit is %d", name, length, limit).
				WithHint("put the detail in the description")
		}
		if err := text.Check(name, value); err != nil {
			return err
		}
	}
	return nil
}
