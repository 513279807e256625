package tdq

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// A kind is what a field's values are, which settles how they compare.
type kind int

const (
	exactKind   kind = iota // text in which = minds the letter case
	textKind                // text in which it does not
	wordKind                // one of a few known words
	rankKind                // the same, with an order
	numberKind              // int64
	timeKind                // int64: microseconds, or never
	issueKind               // an issue's id
	sessionKind             // a session's id
)

func (k kind) takes(op operator) bool {
	switch k {
	case numberKind, timeKind:
		return op != contains
	case rankKind:
		return true
	default:
		return !op.orders()
	}
}

func (k kind) operators() string {
	operators := "= != IN"
	if k.takes(contains) {
		operators += " ~ !~"
	}
	if k.takes(less) {
		operators += " < <= > >="
	}
	return operators
}

// A vocabulary is the words that a field can hold.
type vocabulary struct {
	what  string
	known []string
	parse func(string) (string, bool)
}

func words[W ~string](what string, known []W, parse func(string) (W, error)) vocabulary {
	return vocabulary{what, plain(known), func(typed string) (string, bool) {
		word, err := parse(typed)
		return string(word), err == nil
	}}
}

func statuses() vocabulary   { return words("status", todo.Statuses(), todo.ParseStatus) }
func types() vocabulary      { return words("type", todo.Types(), todo.ParseType) }
func priorities() vocabulary { return words("priority", todo.Priorities(), todo.ParsePriority) }
func entryTypes() vocabulary { return words("entry type", journal.Types(), journal.ParseType) }

func landings() vocabulary {
	known := plain([]todo.Landing{todo.AwaitsLanding, todo.Landed})
	return vocabulary{"landing", known, func(typed string) (string, bool) {
		word := strings.ToLower(typed)
		return word, slices.Contains(known, word)
	}}
}

func roles() vocabulary {
	known := []todo.Role{todo.RoleImplementation, todo.RoleTest, todo.RoleReference, todo.RoleConfig}
	return words("role", known, todo.ParseRole)
}

func booleans() vocabulary {
	return words("truth value", []string{"true", "false"}, func(typed string) (string, error) {
		truth, err := strconv.ParseBool(strings.ToLower(typed))
		return strconv.FormatBool(truth), err
	})
}

func plain[S ~string](items []S) []string {
	return each(items, func(item S) string { return string(item) })
}

func each[T, V any](items []T, get func(T) V) []V {
	values := make([]V, len(items))
	for n, item := range items {
		values[n] = get(item)
	}
	return values
}
