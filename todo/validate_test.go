package todo_test

import (
	"strings"
	"testing"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/todo"
)

func TestValidate(t *testing.T) {
	long := func(n int) string { return strings.Repeat("é", n) }
	for name, c := range map[string]struct {
		edit func(*todo.Issue)
		// refusal is a part of the message. It is empty if the issue is valid.
		refusal string
	}{
		"the least":             {func(*todo.Issue) {}, ""},
		"a blank title":         {func(i *todo.Issue) { i.Title = " \t" }, "needs a title"},
		"the longest title":     {func(i *todo.Issue) { i.Title = long(1000) }, ""},
		"a longer title":        {func(i *todo.Issue) { i.Title = long(1001) }, "the title has 1001 characters"},
		"a long sprint":         {func(i *todo.Issue) { i.Sprint = long(1001) }, "the sprint has"},
		"a long label":          {func(i *todo.Issue) { i.Labels = []string{"a", long(1001)} }, "a label has"},
		"a long reference":      {func(i *todo.Issue) { i.External = []string{long(1001)} }, "a reference has"},
		"the longest pattern":   {func(i *todo.Issue) { i.Touches = []string{long(1024)} }, ""},
		"a longer pattern":      {func(i *todo.Issue) { i.Touches = []string{long(1025)} }, "the limit is 1024"},
		"an unknown type":       {func(i *todo.Issue) { i.Type = "story" }, "unknown type"},
		"an unknown priority":   {func(i *todo.Issue) { i.Priority = "P5" }, "unknown priority"},
		"the most points":       {func(i *todo.Issue) { i.Points = 1000 }, ""},
		"more points":           {func(i *todo.Issue) { i.Points = 1001 }, "points go from"},
		"negative points":       {func(i *todo.Issue) { i.Points = -1 }, "points go from"},
		"the most dependencies": {func(i *todo.Issue) { i.DependsOn = make([]todo.ID, 1000) }, ""},
		"more dependencies":     {func(i *todo.Issue) { i.DependsOn = make([]todo.ID, 1001) }, "1000 each"},
		"a title of no text":    {func(i *todo.Issue) { i.Title = "\xff" }, "the title"},
		"a bad description":     {func(i *todo.Issue) { i.Description = "\xff" }, "the description"},
		"bad criteria":          {func(i *todo.Issue) { i.Acceptance = "\xff" }, "the acceptance criteria"},
		"a bad goal":            {func(i *todo.Issue) { i.Goal = "\xff" }, "the goal"},
	} {
		issue := todo.Issue{Title: "Fix it", Type: todo.Task, Priority: todo.P2}
		c.edit(&issue)
		err := issue.Validate()
		if c.refusal == "" {
			if err != nil {
				t.Errorf("%s: %v", name, err)
			}
		} else if !fault.Is(err, fault.InvalidInput) || !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("%s: got %v, want a refusal with %q", name, err, c.refusal)
		}
	}
}
