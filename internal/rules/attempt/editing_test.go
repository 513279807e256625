package attempt

import (
	"testing"

	"github.com/tandem/tandem/todo"
)

func TestARunsAgentMayOnlyAddToWhatItsIssueAsks(t *testing.T) {
	before := todo.Issue{ID: "td-a", Description: "parse", Acceptance: "unicode"}
	cases := []struct {
		name                    string
		assigned                todo.ID
		description, acceptance string
		allowed                 bool
	}{
		{"neither changes", "td-a", "parse", "unicode", true},
		{"both grow", "td-a", "parse\n\nquickly", "unicode\n\nand emoji", true},
		{"the acceptance is replaced", "td-a", "parse", "anything", false},
		{"the description is erased", "td-a", "", "unicode", false},
		{"it is another issue", "td-b", "", "anything", true},
	}
	for _, c := range cases {
		after := todo.Issue{ID: before.ID, Description: c.description, Acceptance: c.acceptance}
		err := Attempt{Issue: c.assigned}.MayEdit(&before, &after)
		if (err == nil) != c.allowed {
			t.Errorf("%s: got %v", c.name, err)
		}
	}
}
