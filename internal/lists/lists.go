package lists

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/tandem/tandem/todo"
)

func Assign[V any](field, value *V) {
	if value != nil {
		*field = *value
	}
}

// JoinFirst lists the start of items, and counts the rest.
func JoinFirst(shown int, items []string, separator string) string {
	if len(items) <= shown {
		return strings.Join(items, separator)
	}
	return fmt.Sprintf("%s%sand %d more", strings.Join(items[:shown], separator), separator, len(items)-shown)
}

// NonNil is never nil, so that JSON has [] for none.
func NonNil[T any](items []T) []T { return append([]T{}, items...) }

// Distinct trims the words, and drops those that are empty or repeated.
func Distinct[S ~string](words []S) []S {
	var kept []S
	seen := map[S]bool{"": true}
	for _, word := range words {
		if word = S(strings.TrimSpace(string(word))); !seen[word] {
			kept, seen[word] = append(kept, word), true
		}
	}
	return kept
}

func Allows[V comparable](allowed []V, v V) bool {
	return len(allowed) == 0 || slices.Contains(allowed, v)
}

func Pointers(issues []todo.Issue) []*todo.Issue {
	each := make([]*todo.Issue, len(issues))
	for n := range issues {
		each[n] = &issues[n]
	}
	return each
}

func IDsOf(issues []*todo.Issue) []todo.ID {
	ids := make([]todo.ID, len(issues))
	for n, issue := range issues {
		ids[n] = issue.ID
	}
	return ids
}

// FindSorted finds an issue in a list that is in order of id, or gives nil.
func FindSorted(issues []todo.Issue, id todo.ID) *todo.Issue {
	if n := sort.Search(len(issues), func(n int) bool { return issues[n].ID >= id }); n < len(issues) && issues[n].ID == id {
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
