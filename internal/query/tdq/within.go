package tdq

import "strings"

// Within is the query that a field lies in a range, in any of the forms that a
// flag may give it.
func Within(fieldName, typed string) (*Query, error) {
	typed = strings.TrimSpace(typed)
	whole := span{typed, 0, len(typed)}
	f, err := fieldNamed(value{text: fieldName, at: span{fieldName, 0, len(fieldName)}})
	if err != nil {
		return nil, err
	}
	var terms []node
	for _, b := range bounds(typed, f.kind) {
		term, err := compare(f, b.op, false, whole, []value{{text: strings.TrimSpace(b.limit), at: whole}})
		if err != nil {
			return nil, err
		}
		terms = append(terms, term)
	}
	return &Query{root: join(true, terms)}, nil
}

type bound struct {
	op    operator
	limit string
}

func bounds(typed string, k kind) []bound {
	prefixes := []struct {
		text string
		op   operator
	}{{">=", atLeast}, {"<=", atMost}, {">", more}, {"<", less}, {"after:", atLeast}, {"before:", less}}
	for _, prefix := range prefixes {
		if limit, ok := strings.CutPrefix(typed, prefix.text); ok {
			return []bound{{prefix.op, limit}}
		}
	}
	from, to, ranged := strings.Cut(typed, "..")
	if !ranged && k == numberKind {
		from, to, ranged = strings.Cut(typed, "-")
	}
	switch {
	case !ranged:
		return []bound{{equal, typed}}
	case from == "":
		return []bound{{atMost, to}}
	case to == "":
		return []bound{{atLeast, from}}
	default:
		return []bound{{atLeast, from}, {atMost, to}}
	}
}

// And is the query that both hold, sorted as the first is. Either may be nil.
func (q *Query) And(other *Query) *Query {
	switch {
	case q == nil:
		return other
	case other == nil || other.root == nil:
		return q
	case q.root == nil:
		return &Query{other.root, q.Sort}
	default:
		return &Query{junction{true, []node{q.root, other.root}}, q.Sort}
	}
}
