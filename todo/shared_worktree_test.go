package todo_test

import (
	"testing"
	"time"

	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/todo"
)

func TestFollows(t *testing.T) {
	before, submittedAt, after := time.Unix(1, 0), time.Unix(2, 0), time.Unix(3, 0)
	first := &todo.Issue{ID: "first", Submission: review.Submission{Commit: "submitted", At: submittedAt}}
	started := func(at time.Time, commit string) todo.Issue {
		return todo.Issue{Status: todo.InProgress, Claim: todo.Claim{At: at, Commit: commit}}
	}
	inReviewSince := func(at time.Time) todo.Issue {
		return todo.Issue{Status: todo.InReview, Claim: todo.Claim{At: before}, Submission: review.Submission{At: at}}
	}
	sentAhead := todo.Claim{At: before, Phase: todo.Moved}

	for name, c := range map[string]struct {
		issue todo.Issue
		want  bool
	}{
		"itself":                             {todo.Issue{ID: "first", Status: todo.InProgress}, false},
		"started at the submitted commit":    {started(after, "submitted"), true},
		"started after more commits":         {started(after, "later"), false},
		"started before, and still at work":  {started(before, "base"), true},
		"started before, and sent elsewhere": {todo.Issue{Status: todo.InProgress, Claim: sentAhead}, false},
		"submitted later":                    {inReviewSince(after), true},
		"submitted earlier":                  {inReviewSince(before), false},
	} {
		if got := c.issue.Follows(first); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
