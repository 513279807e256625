package lists

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/tandem/tandem/todo"
)

// Assign sets a field to a value, unless the value is nil, as it is for a field that an update leaves alone.
func Assign[V any](field, value *V) {
	if value != nil {
		*field = *value
	}
}

// JoinFirst joins the first items and counts the rest, as in "a, b, and 3 more".
func JoinFirst(shown int, items []string, separator string) string {
	if len(items) <= shown {
		return strings.Join(items, separator)
	}
	return fmt.Sprintf("%s%sand %d more", strings.Join(items[:shown], separator), separator, len(items)-shown)
}

// NonNil returns a copy of items that is never nil, so that JSON shows an empty list as [] and not as null.
func NonNil[T any](items []T) []T { return append([]T{}, items...) }

// Distinct trims the words, and drops those that are empty or repeated.
func Distinct[S ~string](words []S) []S {
	var kept []S
	seen := map[S]bool{"": true}
	for _, word := range words {
		trimmed := S(strings.TrimSpace(string(word)))
		if !seen[trimmed] {
			seen[trimmed] = true
			kept = append(kept, trimmed)
		}
	}
	return kept
}

// Allows reports whether a filter's list of values has v. An empty list allows everything.
func Allows[V comparable](allowed []V, v V) bool {
	return len(allowed) == 0 || slices.Contains(allowed, v)
}

// Pointers returns a pointer to each of the issues.
func Pointers(issues []todo.Issue) []*todo.Issue {
	each := make([]*todo.Issue, len(issues))
	for n := range issues {
		each[n] = &issues[n]
	}
	return each
}

// IDsOf returns the issues' ids, in the same order.
func IDsOf(issues []*todo.Issue) []todo.ID {
	ids := make([]todo.ID, len(issues))
	for n, issue := range issues {
		ids[n] = issue.ID
	}
	return ids
}

// FindSorted finds an issue in a list that is in order of id, or gives nil.
func FindSorted(issues []todo.Issue, id todo.ID) *todo.Issue {
	n := sort.Search(len(issues), func(n int) bool { return issues[n].ID >= id })
	if n < len(issues) && issues[n].ID == id {
		return &issues[n]
	}
	return nil
}

// ByUrgency copies the issues that keep accepts, most urgent first.
func ByUrgency(issues []todo.Issue, keep func(*todo.Issue) bool) []todo.Issue {
	kept := []todo.Issue{}
	for i := range issues {
		if keep(&issues[i]) {
			kept = append(kept, issues[i])
		}
	}
	slices.SortFunc(kept, func(a, b todo.Issue) int { return todo.ByUrgency(&a, &b) })
	return kept
}
