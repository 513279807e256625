// Package query finds issues: TDQ, the query language, and boards, which are
// saved queries. Package coord evaluates both.
package query

import (
	"github.com/tandem/tandem/internal/query/tdq"
	"github.com/tandem/tandem/todo"
)

// Query is a TDQ query that is known to be well formed. Its one field, Sort, is
// the [Order] of its sort: clause.
type Query tdq.Query

// Parse reads and checks a query. An error shows the place, and the nearest right
// spelling if there is one. The empty query matches every issue.
func Parse(source string) (*Query, error) {
	q, err := tdq.Parse(source)
	return (*Query)(q), err
}

// Within is the query that a field lies in a range, as a flag gives it: 3, >=3,
// after:DAY, before:DAY, 1-5, or FROM..TO with either end left out. Both ends of
// a range are inside it, and so is the day of after:.
func Within(field, typed string) (*Query, error) {
	q, err := tdq.Within(field, typed)
	return (*Query)(q), err
}

// And is the query that both hold, sorted as the first is. Either may be nil.
func (q *Query) And(other *Query) *Query { return (*Query)((*tdq.Query)(q).And((*tdq.Query)(other))) }

// Admits reports whether an issue with this status could match.
func (q *Query) Admits(status todo.Status) bool { return (*tdq.Query)(q).Admits(status) }

// String is the query in a standard spelling, with its grouping made plain.
func (q *Query) String() string { return (*tdq.Query)(q).String() }

// Order is a way to sort issues. The zero Order is by priority. Ties go to the
// more urgent issue, and then to the older.
type Order = tdq.Order

// ParseOrder reads a field's name, with "-" before it for the largest first.
func ParseOrder(word string) (Order, error) { return tdq.ParseOrder(word) }
