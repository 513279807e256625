package search

import (
	"slices"
	"strings"

	"github.com/tandem/tandem/todo"
)

// ParseStatuses returns the statuses that a word confines a search to, or nil if it leaves none out.
//
// The words are Task Journal's, where a task is either open or closed. So "open" also
// finds the issues that are in progress, in review or blocked.
func ParseStatuses(word string) ([]todo.Status, error) {
	switch strings.ToLower(word) {
	case "", "all", "any":
		return nil, nil
	}
	status, err := todo.ParseStatus(word)
	if err != nil {
		return nil, err
	}
	if status == todo.Open {
		return slices.DeleteFunc(todo.Statuses(), func(s todo.Status) bool { return s == todo.Closed }), nil
	}
	return []todo.Status{status}, nil
}
