package tdq

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/todo"
)

// Order is a way to sort issues. The zero Order is by priority. Ties go to the
// more urgent issue, and then to the older.
type Order struct {
	key        string
	descending bool
}

type sortKey struct {
	name    string
	compare func(a, b *todo.Issue) int
}

func sortKeys() []sortKey {
	return []sortKey{
		{"priority", func(a, b *todo.Issue) int { return cmp.Compare(a.Priority, b.Priority) }},
		{"created", func(a, b *todo.Issue) int { return a.CreatedAt.Compare(b.CreatedAt) }},
		{"updated", func(a, b *todo.Issue) int { return a.UpdatedAt.Compare(b.UpdatedAt) }},
		{"closed", func(a, b *todo.Issue) int { return a.ClosedAt.Compare(b.ClosedAt) }},
		{"deleted", func(a, b *todo.Issue) int { return a.DeletedAt.Compare(b.DeletedAt) }},
		// What has no due date comes after any day.
		{"due", func(a, b *todo.Issue) int { return cmp.Compare(cmp.Or(a.Due, "never"), cmp.Or(b.Due, "never")) }},
		{"id", func(a, b *todo.Issue) int { return cmp.Compare(a.ID, b.ID) }},
		{"title", func(a, b *todo.Issue) int { return cmp.Compare(text.Fold(a.Title), text.Fold(b.Title)) }},
		{"status", func(a, b *todo.Issue) int { return cmp.Compare(a.Status, b.Status) }},
		{"type", func(a, b *todo.Issue) int { return cmp.Compare(a.Type, b.Type) }},
		{"points", func(a, b *todo.Issue) int { return cmp.Compare(a.Points, b.Points) }},
	}
}

// ParseOrder reads a field's name, with "-" before it for the largest first.
func ParseOrder(word string) (Order, error) { return parseOrder(word, span{word, 0, len(word)}) }

func parseOrder(word string, at span) (Order, error) {
	name, descending := strings.CutPrefix(strings.ToLower(strings.TrimSpace(word)), "-")
	names := each(sortKeys(), func(k sortKey) string { return k.name })
	name = strings.TrimSuffix(name, "_at")
	if !slices.Contains(names, name) {
		return Order{}, at.unknown("sort field", name, names)
	}
	return Order{name, descending}, nil
}

func (o Order) String() string {
	if o.descending {
		return "-" + o.key
	}
	return o.key
}

// Comparison compares issues in this order, for slices.SortFunc.
func (o Order) Comparison() func(a, b *todo.Issue) int {
	keys := sortKeys()
	compare := keys[0].compare // by priority, for the zero Order
	for _, key := range keys {
		if key.name == o.key {
			compare = key.compare
		}
	}
	return func(a, b *todo.Issue) int {
		order := compare(a, b)
		switch {
		case order == 0:
			return todo.ByUrgency(a, b)
		case o.descending:
			return -order
		default:
			return order
		}
	}
}
