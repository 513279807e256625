package todo_test

import (
	"testing"

	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/todo"
)

func TestNeedsReview(t *testing.T) {
	for name, c := range map[string]struct {
		issue  todo.Issue
		policy review.Policy
		want   bool
	}{
		"untouched":               {todo.Issue{}, review.Default, false},
		"untouched, under strict": {todo.Issue{}, review.Strict, true},
		"untouched, under human":  {todo.Issue{}, review.Human, true},
		"held":                    {todo.Issue{Claim: todo.Claim{Session: "a"}}, review.Default, true},
		"worked on and given up":  {todo.Issue{Implementers: []review.Party{{Session: "a"}}}, review.Default, true},
		"minor and worked on":     {todo.Issue{Minor: true, Claim: todo.Claim{Session: "a"}}, review.Default, true},
	} {
		if got := c.issue.NeedsReview(c.policy); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
