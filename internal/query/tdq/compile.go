package tdq

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/builtin"
	exprcompiler "github.com/expr-lang/expr/compiler"
	"github.com/expr-lang/expr/conf"
	exprparser "github.com/expr-lang/expr/parser"
	"github.com/expr-lang/expr/vm"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/todo"
)

// Program is a query bound to one view of a project. It is for one goroutine.
type Program struct {
	code    *vm.Program
	machine vm.VM
	subject subject
}

// Compile turns the query into a program. Its ids, sessions and relative dates are
// looked up once, here, and not again for each issue.
func (q *Query) Compile(facts Facts) (*Program, error) {
	p := &Program{subject: subject{facts: facts}}
	c := compiler{subject: &p.subject, functions: conf.FunctionsTable{}}
	c.define("fold", func(args ...any) (any, error) { return text.Fold(args[0].(string)), nil })
	tree := c.node(q.root)
	if c.err != nil {
		return nil, c.err
	}
	config := &conf.Config{Functions: c.functions, Optimize: true, ShortCircuit: true}
	code, err := exprcompiler.Compile(&exprparser.Tree{Node: tree}, config)
	if err != nil {
		return nil, fmt.Errorf("compile the query: %w", err)
	}
	p.code = code
	return p, nil
}

// Match reports whether the query holds for an issue.
func (p *Program) Match(issue *todo.Issue) (bool, error) {
	p.subject.Issue = issue
	result, err := p.machine.Run(p.code, nil)
	if err != nil {
		return false, fmt.Errorf("run the query on %s: %w", issue.ID, err)
	}
	return result == true, nil
}

// A compiler builds expr's tree. A field is a function that reads the subject:
// expr calls those directly, where it would reach a struct's fields by reflection.
type compiler struct {
	subject   *subject
	functions conf.FunctionsTable
	err       error
}

// define gives expr a function, under a name that it does not yet have.
func (c *compiler) define(name string, body func(...any) (any, error)) string {
	if c.functions[name] != nil {
		name += "#" + strconv.Itoa(len(c.functions))
	}
	c.functions[name] = &builtin.Function{Name: name, Func: body}
	return name
}

func (c *compiler) node(n node) ast.Node {
	switch n := n.(type) {
	case junction:
		if n.and {
			// In "log.type = decision AND is(open)" the status is tested first, so that
			// no closed issue's timeline is loaded.
			terms := slices.Clone(n.terms)
			slices.SortStableFunc(terms, func(a, b node) int { return len(reads(a)) - len(reads(b)) })
			return chain("&&", each(terms, c.node))
		}
		return chain("||", each(n.terms, c.node))
	case negation:
		return not(c.node(n.of))
	case shorthand:
		return c.node(n.meaning)
	case comparison:
		return c.comparison(n)
	default:
		return &ast.BoolNode{Value: true}
	}
}

func (c *compiler) comparison(n comparison) ast.Node {
	read, subject := n.field.read, c.subject
	name := c.define(n.field.name, func(...any) (any, error) { return read(subject), nil })

	// own is the field's value or, where it has many, the one that expr's loop is at.
	own := call(name)
	if n.field.many {
		own = &ast.PointerNode{}
	}
	var tests, terms []ast.Node
	for _, v := range n.values {
		if v.unset {
			terms = append(terms, isUnset(n.field, call(name)))
		} else {
			tests = append(tests, c.test(n.field, own, n.op, v))
		}
	}
	someDiffers := n.negated && n.field.perRecord && len(terms) == 0
	switch {
	case someDiffers:
		return some(call(name), not(chain("||", tests)))
	case len(tests) > 0 && n.field.many:
		terms = append(terms, c.shortlisted(n, some(call(name), chain("||", tests))))
	default:
		terms = append(terms, tests...)
	}
	if n.negated {
		return not(chain("||", terms))
	}
	return chain("||", terms)
}

// shortlisted speeds up a test of timeline text. One scan of the search text finds
// the issues that have the words at all, and only their timelines are loaded.
func (c *compiler) shortlisted(n comparison, test ast.Node) ast.Node {
	if n.field.source != timelines || n.field.kind != textKind {
		return test
	}
	shortlist := map[todo.ID]bool{}
	for _, v := range n.values {
		folded := strings.TrimSpace(text.Fold(v.text))
		if folded == "" {
			return test
		}
		maps.Copy(shortlist, c.subject.facts.Saying(folded))
	}
	subject := c.subject
	name := c.define("shortlisted", func(...any) (any, error) { return shortlist[subject.ID], nil })
	return binary(call(name), "&&", test)
}

func isUnset(f *field, own ast.Node) ast.Node {
	switch {
	case f.many:
		return not(some(own, &ast.BoolNode{Value: true}))
	case f.kind == timeKind:
		return binary(own, "==", constant(never))
	case f.kind == numberKind:
		return binary(own, "==", constant(int64(0)))
	case f.words.what == booleans().what:
		return binary(own, "==", constant("false"))
	default:
		return binary(own, "==", constant(""))
	}
}

// test compares one of a field's own values with one of the query's.
func (c *compiler) test(f *field, own ast.Node, op operator, v value) ast.Node {
	if op == contains {
		return binary(call("fold", own), "contains", constant(text.Fold(v.text)))
	}
	symbol := string(op)
	if op == equal {
		symbol = "=="
	}
	switch f.kind {
	case textKind:
		return binary(call("fold", own), symbol, constant(text.Fold(v.text)))
	case numberKind:
		n, _ := strconv.ParseInt(v.text, 10, 64) // checked by Parse
		return binary(own, symbol, constant(n))
	case timeKind:
		return c.when(own, op, v)
	case issueKind:
		return binary(own, symbol, constant(c.issue(f, v)))
	case sessionKind:
		sessions := map[string]bool{v.text: true}
		for _, id := range c.subject.facts.Sessions(v.text) {
			sessions[string(id)] = true
		}
		return binary(own, "in", constant(sessions))
	default:
		return binary(own, symbol, constant(v.text))
	}
}

// when tests a time against a period. A time that is not set passes no test, so
// "due < today" leaves out the issues that have no due date.
func (c *compiler) when(own ast.Node, op operator, v value) ast.Node {
	from, to, _ := period(v.text, c.subject.facts.Now()) // checked by Parse
	switch op {
	case more:
		return binary(own, ">=", constant(to))
	case atLeast:
		return binary(own, ">=", constant(from))
	case less:
		from, to = never+1, from
	case atMost:
		from = never + 1
	default:
	}
	return binary(binary(own, ">=", constant(from)), "&&", binary(own, "<", constant(to)))
}

// issue resolves a typed id. "id = X" with an unknown X simply matches nothing, but
// in "parent = X" it is a typing mistake, and fails the query.
func (c *compiler) issue(f *field, v value) string {
	id, err := c.subject.facts.Resolve(v.text)
	if err == nil {
		return string(id)
	}
	matchesNothing := f.name == "id" && fault.Is(err, fault.NotFound)
	if c.err == nil && !matchesNothing {
		cause := fault.From(err)
		shown := v.at.fail("%s", cause.Message)
		shown.Code, shown.Hint = cause.Code, cause.Hint
		c.err = shown
	}
	return strings.ToLower(v.text)
}

// typed tells expr what a node gives, which spares it a check at run time.
func typed[T any](n ast.Node) ast.Node {
	n.SetType(reflect.TypeFor[T]())
	return n
}

func constant[T any](v T) ast.Node { return typed[T](&ast.ConstantNode{Value: v}) }

func call(name string, args ...ast.Node) ast.Node {
	return &ast.CallNode{Callee: &ast.IdentifierNode{Value: name}, Arguments: args}
}

func binary(left ast.Node, symbol string, right ast.Node) ast.Node {
	return typed[bool](&ast.BinaryNode{Operator: symbol, Left: left, Right: right})
}

func not(n ast.Node) ast.Node { return typed[bool](&ast.UnaryNode{Operator: "!", Node: n}) }

func some(values, test ast.Node) ast.Node {
	return typed[bool](&ast.BuiltinNode{Name: "any", Arguments: []ast.Node{values, &ast.PredicateNode{Node: test}}})
}

func chain(symbol string, terms []ast.Node) ast.Node {
	joined := terms[0]
	for _, term := range terms[1:] {
		joined = binary(joined, symbol, term)
	}
	return joined
}
