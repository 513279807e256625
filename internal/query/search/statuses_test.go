package search_test

import (
	"slices"
	"testing"

	"github.com/tandem/tandem/internal/query/search"
	"github.com/tandem/tandem/todo"
)

func TestParseStatuses(t *testing.T) {
	for word, want := range map[string][]todo.Status{
		"":        nil,
		"All":     nil,
		"any":     nil,
		"open":    {todo.Open, todo.InProgress, todo.InReview, todo.Blocked},
		"blocked": {todo.Blocked},
		"closed":  {todo.Closed},
	} {
		got, err := search.ParseStatuses(word)
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%q: got %v, %v; want %v", word, got, err, want)
		}
	}
	if _, err := search.ParseStatuses("ajar"); err == nil {
		t.Error("an unknown word was accepted")
	}
}
