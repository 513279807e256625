package todo

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
)

const (
	maxTitle  = 1000 // characters, also of a label or any other one-line value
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
	for _, field := range []struct {
		name   string
		values []string
	}{
		{"the title", []string{i.Title}}, {"the sprint", []string{i.Sprint}},
		{"a label", i.Labels}, {"a pattern", i.Touches}, {"a reference", i.External},
	} {
		for _, value := range field.values {
			if n := utf8.RuneCountInString(value); n > maxTitle {
				return fault.New(fault.InvalidInput, "%s has %d characters; the limit is %d", field.name, n, maxTitle).
					WithHint("put the detail in the description")
			}
			if err := text.Check(field.name, value); err != nil {
				return err
			}
		}
	}
	if err := text.Check("the description", i.Description); err != nil {
		return err
	}
	if err := text.Check("the acceptance criteria", i.Acceptance); err != nil {
		return err
	}
	return text.Check("the goal", i.Goal)
}
