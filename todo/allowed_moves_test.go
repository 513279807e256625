package todo_test

import (
	"slices"
	"testing"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/todo"
)

func TestAllows(t *testing.T) {
	allowedFrom := map[todo.Move][]todo.Status{
		todo.Start:   {todo.Open, todo.InProgress},
		todo.Unstart: {todo.InProgress},
		todo.Block:   {todo.Open, todo.InProgress},
		todo.Unblock: {todo.Blocked},
		todo.Submit:  {todo.Open, todo.InProgress, todo.InReview},
		todo.Approve: {todo.InReview},
		todo.Reject:  {todo.InReview},
		todo.Close:   {todo.Open, todo.InProgress, todo.InReview, todo.Blocked},
		todo.Reopen:  {todo.Closed},
	}
	for move, statuses := range allowedFrom {
		for _, status := range todo.Statuses() {
			err := (&todo.Issue{Status: status}).Allows(move)
			want := slices.Contains(statuses, status)
			if (err == nil) != want || fault.Is(err, fault.WrongStatus) == want {
				t.Errorf("%s from %s: got %v, want allowed=%t", move, status, err, want)
			}
		}
	}
}

func TestARefusedMoveNamesTheAllowedOnes(t *testing.T) {
	err := (&todo.Issue{ID: "td-1", Status: todo.Blocked}).Allows(todo.Start)
	const want = "from blocked: td unblock td-1 | td close td-1"
	if got := fault.From(err).Hint; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
