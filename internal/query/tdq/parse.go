package tdq

import (
	"strings"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
)

// The limits on a query: its length in bytes, and how deeply it nests
// parentheses and NOT.
const (
	maxLength = 16 << 10
	maxDepth  = 50
)

// Parse reads and checks a query. An error shows the place, and the nearest
// right spelling if there is one. The empty query matches every issue.
func Parse(source string) (*Query, error) {
	if len(source) > maxLength {
		return nil, fault.New(fault.InvalidInput, "the query has %d bytes; the limit is %d", len(source), maxLength)
	}
	if err := text.Check("the query", source); err != nil {
		return nil, err
	}
	p := parser{scanner: scanner{source: strings.TrimPrefix(source, "\ufeff")}}
	if err := p.takeSort(); err != nil {
		return nil, err
	}
	if p.done() {
		return &Query{Sort: p.sort}, nil
	}
	root, err := p.or()
	if err != nil {
		return nil, err
	}
	if !p.done() {
		return nil, p.here().fail("this ) closes nothing")
	}
	return &Query{root: root, Sort: p.sort}, nil
}

type parser struct {
	scanner
	depth int
	sort  Order
}

func (p *parser) or() (node, error) {
	var terms []node
	for {
		term, err := p.and()
		if err != nil {
			return nil, err
		}
		terms = append(terms, term)
		more := p.takeKeyword("OR") || p.take("||")
		if !more {
			return join(false, terms), nil
		}
	}
}

func (p *parser) and() (node, error) {
	var terms []node
	for {
		term, err := p.unary()
		if err != nil {
			return nil, err
		}
		terms = append(terms, term)
		if err := p.takeSort(); err != nil {
			return nil, err
		}
		if p.takeKeyword("AND") || p.take("&&") {
			continue
		}
		if p.done() || p.sees(")") || p.sees("||") || p.seesKeyword("OR") {
			return join(true, terms), nil
		}
	}
}

func join(and bool, terms []node) node {
	if len(terms) == 1 {
		return terms[0]
	}
	return junction{and, terms}
}

func (p *parser) unary() (node, error) {
	if err := p.takeSort(); err != nil {
		return nil, err
	}
	start := p.here()
	negated := p.takeKeyword("NOT") || p.take("!") || p.take("-")
	if !negated && !p.take("(") {
		return p.condition()
	}
	p.depth++
	if p.depth > maxDepth {
		return nil, start.fail("the query nests more than %d deep", maxDepth)
	}
	defer func() { p.depth-- }()
	if negated {
		of, err := p.unary()
		return negation{of}, err
	}
	inner, err := p.or()
	if err == nil && !p.take(")") {
		return nil, start.fail("this ( is never closed")
	}
	return inner, err
}

// condition reads a comparison, a function call, or text to look for.
func (p *parser) condition() (node, error) {
	if p.seesKeyword("AND") || p.seesKeyword("OR") {
		return nil, p.expected("a condition")
	}
	name, err := p.value("a condition", endsName)
	if err != nil {
		return nil, err
	}
	if name.quoted {
		return mention(name), nil
	}
	// With a space before the bracket it is a call only if such a function exists:
	// in "crash (a OR b)", crash is text to look for.
	touching := strings.HasPrefix(p.source[p.at:], "(")
	_, known := functionNamed(name.text)
	if (touching || known) && p.sees("(") {
		return p.call(name)
	}
	opAt := p.here()
	op, negated, ok := p.operator(name)
	if !ok {
		return mention(name), nil
	}
	f, err := fieldNamed(name)
	if err != nil {
		return nil, err
	}
	opAt.end = p.at
	values, err := p.values()
	if err != nil {
		return nil, err
	}
	return compare(f, op, negated, opAt, values)
}

func (p *parser) operator(after value) (op operator, negated, ok bool) {
	for _, spelling := range []struct {
		text    string
		op      operator
		negated bool
	}{
		{"!=", equal, true}, {"!~", contains, true}, {"<=", atMost, false}, {">=", atLeast, false},
		{"==", equal, false}, {"=", equal, false}, {":", equal, false},
		{"~", contains, false}, {"<", less, false}, {">", more, false},
	} {
		if p.take(spelling.text) {
			return spelling.op, spelling.negated, true
		}
	}
	// "sign in" is two words to look for, so IN is an operator only after a field's
	// name or before a list.
	start := p.at
	negated = p.takeKeyword("NOT")
	if p.takeKeyword("IN") && (p.sees("(") || lookup(after.text) != nil) {
		return equal, negated, true
	}
	p.at = start
	return "", false, false
}

// values reads one value, or a list of them in parentheses.
func (p *parser) values() ([]value, error) {
	if p.sees("(") {
		start := p.here()
		values, err := p.list()
		if err == nil && len(values) == 0 {
			return nil, start.fail("a list needs at least one value")
		}
		return values, err
	}
	if p.seesKeyword("AND") || p.seesKeyword("OR") {
		return nil, p.expected("a value")
	}
	v, err := p.value("a value", endsValue)
	return []value{v}, err
}

func (p *parser) list() ([]value, error) {
	p.take("(")
	var values []value
	for !p.take(")") {
		if len(values) > 0 && !p.take(",") {
			return nil, p.expected("a comma or )")
		}
		v, err := p.value("a value", endsValue)
		if err != nil {
			return nil, err
		}
		values = append(values, v)
	}
	return values, nil
}

// takeSort reads a sort: clause, which may stand before or after any condition.
func (p *parser) takeSort() error {
	const prefix = "sort:"
	for {
		start := p.here()
		if rest := p.source[p.at:]; len(rest) < len(prefix) || !strings.EqualFold(rest[:len(prefix)], prefix) {
			return nil
		}
		p.at += len(prefix)
		key, err := p.value("a field to sort by", endsValue)
		if err != nil {
			return err
		}
		start.end = p.at
		if p.sort != (Order{}) {
			return start.fail("a query takes one sort: at most")
		}
		p.sort, err = parseOrder(key.text, key.at)
		if err != nil {
			return err
		}
	}
}
