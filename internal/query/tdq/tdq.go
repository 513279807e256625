// Package tdq parses and compiles the query language. It is pure: it is handed
// facts and the time.
//
// [Parse] checks a query. [Query.Compile] builds an expr-lang syntax tree from it,
// in which everything the user wrote is a constant, so no text of a query is
// ever read as expr source.
package tdq

import (
	"slices"
	"strings"

	"github.com/tandem/tandem/todo"
)

// Query is a TDQ query that is known to be well formed.
type Query struct {
	root node // nil matches everything
	// Sort is the query's sort: clause, or the zero Order.
	Sort Order
}

// A node is one of the four kinds below. A function is parsed into what it means.
type node interface{ String() string }

type junction struct {
	and   bool
	terms []node
}

type negation struct{ of node }

// A comparison holds for any of its values or, if negated, for none.
type comparison struct {
	field   *field
	op      operator
	negated bool
	values  []value
}

// A shorthand is a function call or a bare word, as written and as meant.
type shorthand struct {
	written string
	meaning node
}

type operator string

const (
	equal    operator = "="
	contains operator = "~"
	less     operator = "<"
	atMost   operator = "<="
	more     operator = ">"
	atLeast  operator = ">="
)

func (op operator) orders() bool { return op != equal && op != contains }

// String is the query in a standard spelling, with its grouping made plain.
func (q *Query) String() string {
	var parts []string
	if q.root != nil {
		parts = append(parts, q.root.String())
	}
	if q.Sort != (Order{}) {
		parts = append(parts, "sort:"+q.Sort.String())
	}
	return strings.Join(parts, " ")
}

func (j junction) String() string {
	terms := make([]string, len(j.terms))
	for n, term := range j.terms {
		terms[n] = grouped(term)
	}
	if j.and {
		return strings.Join(terms, " AND ")
	}
	return strings.Join(terms, " OR ")
}

func (n negation) String() string { return "NOT " + grouped(n.of) }

func (s shorthand) String() string { return s.written }

func (c comparison) String() string {
	op := string(c.op)
	if c.negated {
		op = "!" + op
	}
	values := list(c.values)
	if len(c.values) > 1 {
		values = "(" + values + ")"
	}
	return c.field.name + " " + op + " " + values
}

func grouped(n node) string {
	if _, ok := n.(junction); ok {
		return "(" + n.String() + ")"
	}
	return n.String()
}

// Reads names the kinds of record that the query may load, besides issues.
func (q *Query) Reads() []Source { return reads(q.root) }

func reads(n node) []Source {
	sources := each(fieldsIn(n), func(f *field) Source { return f.source })
	slices.Sort(sources)
	return slices.DeleteFunc(slices.Compact(sources), func(s Source) bool { return s == "" })
}

// AsksAboutStatus reports whether the query names the status or the closing time. If
// it does not, a board leaves the closed issues out.
func (q *Query) AsksAboutStatus() bool {
	return q.names("status") || q.AsksWhenClosed()
}

// AsksWhenClosed reports whether the query names a field that only closed issues have.
func (q *Query) AsksWhenClosed() bool { return q.names("closed") || q.names("landing") }

func (q *Query) names(name string) bool {
	return slices.ContainsFunc(fieldsIn(q.root), func(f *field) bool { return f.name == name })
}

func fieldsIn(n node) []*field {
	switch n := n.(type) {
	case junction:
		return slices.Concat(each(n.terms, fieldsIn)...)
	case negation:
		return fieldsIn(n.of)
	case shorthand:
		return fieldsIn(n.meaning)
	case comparison:
		return []*field{n.field}
	default:
		return nil
	}
}

// Admits reports whether an issue with this status could match. Most issues of
// an old project are closed, and most queries need not load them.
func (q *Query) Admits(status todo.Status) bool { return canBe(true, q.root, status) }

// canBe reports whether, for some issue with the status, n could come out as want.
func canBe(want bool, n node, status todo.Status) bool {
	switch n := n.(type) {
	case junction:
		if n.and == want {
			return !slices.ContainsFunc(n.terms, func(term node) bool { return !canBe(want, term, status) })
		}
		return slices.ContainsFunc(n.terms, func(term node) bool { return canBe(want, term, status) })
	case negation:
		return canBe(!want, n.of, status)
	case shorthand:
		return canBe(want, n.meaning, status)
	case comparison:
		if n.field.name == "status" && n.op == equal {
			named := slices.ContainsFunc(n.values, func(v value) bool { return v.text == string(status) })
			return (named != n.negated) == want
		}
	}
	return true
}

// Examples gives some queries, and what each finds.
func Examples() []Term {
	return []Term{
		{"status = in_progress AND priority <= P1", "urgent work under way"},
		{"type = bug AND labels ~ security", "security bugs"},
		{"assignee = @me AND created >= -7d", "what you hold that is new"},
		{"rework()", "what was rejected"},
		{"stale(14)", "what has lain for two weeks"},
		{"is(open) AND has_open_deps()", "what waits for other issues"},
		{"due <= +7d sort:due", "what is due, soonest first"},
		{"log.type = decision AND log.timestamp >= -24h", "decisions in recent work"},
		{`2fa OR "session cookie"`, "text in an id, title or description"},
	}
}
