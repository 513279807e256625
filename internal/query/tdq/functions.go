package tdq

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/todo"
)

// A function is short for some comparisons.
type function struct {
	// params is as help shows it. A last one that ends in "…" may be repeated.
	name, params, about string
	expand              func(args []value) (node, error)
}

var functions = sync.OnceValue(func() []function {
	ancestor := many("ancestor", issueKind, "", func(s *subject) []string { return each(s.ancestors(), idOf) })
	waits := one("waits", wordKind, "", func(s *subject) string { return strconv.FormatBool(s.waits()) })
	heldBack := one("held_back", wordKind, "", func(s *subject) string { return strconv.FormatBool(s.heldBack()) })
	from(otherIssues, ancestor, waits, heldBack)
	rejected := one("rejected", wordKind, "", func(s *subject) string { return strconv.FormatBool(s.Rework) })
	return []function{
		{"is", "STATUS", "it has that status", comparing(lookup("status"), equal)},
		{"has", "FIELD", "the field is not EMPTY", has},
		{"label", "LABEL", "it has that label", comparing(lookup("labels"), equal)},
		{"labels", "LABEL", "the same", comparing(lookup("labels"), equal)},
		{"any", "FIELD, VALUE…", "the field equals one of the values", anyOf},
		{"all", "FIELD, VALUE…", "the field contains each of the values", func(args []value) (node, error) {
			terms, err := containsEach(args)
			return join(true, terms), err
		}},
		{"none", "FIELD, VALUE…", "the field contains none of the values", func(args []value) (node, error) {
			terms, err := containsEach(args)
			return negation{join(false, terms)}, err
		}},
		{"child_of", "ID", "its parent is ID", comparing(lookup("parent"), equal)},
		{"descendant_of", "ID", "it is anywhere below ID", comparing(ancestor, equal)},
		{"blocks", "ID", "ID waits directly for it", comparing(lookup("dep.blocks"), equal)},
		{"blocked_by", "ID", "it waits directly for ID", comparing(lookup("dep.depends_on"), equal)},
		{"linked_to", "PATH", "a linked file's path contains PATH", comparing(lookup("file.path"), contains)},
		{"has_open_deps", "", "a dependency is unmet", meaning(is(waits, "true"))},
		{"is_ready", "", "no dependency is unmet, whatever its status", meaning(is(waits, "false"))},
		{"held_back", "", "an issue above it is blocked, is deferred or waits", meaning(is(heldBack, "true"))},
		{"rework", "", "it was rejected, and is open or in progress again", meaning(junction{true, []node{
			is(lookup("status"), string(todo.Open), string(todo.InProgress)), is(rejected, "true"),
		}})},
		{"stale", "DAYS", "it is not closed, and nothing has happened to it for DAYS days", stale},
	}
})

// Functions describes every function.
func Functions() []Term {
	return each(functions(), func(f function) Term { return Term{f.usage(), f.about} })
}

func (f function) usage() string { return f.name + "(" + f.params + ")" }

func (f function) takes(args int) bool {
	params := len(strings.Fields(f.params))
	if strings.HasSuffix(f.params, "…") {
		return args >= params
	}
	return args == params
}

func functionNamed(name string) (function, bool) {
	n := slices.IndexFunc(functions(), func(f function) bool { return strings.EqualFold(f.name, name) })
	if n < 0 {
		return function{}, false
	}
	return functions()[n], true
}

func (p *parser) call(name value) (node, error) {
	f, ok := functionNamed(name.text)
	if !ok {
		return nil, name.at.unknown("function", name.text, each(functions(), func(f function) string { return f.name }))
	}
	args, err := p.list()
	if err != nil {
		return nil, err
	}
	if !f.takes(len(args)) {
		name.at.end = p.at
		return nil, name.at.fail("%s was given %s: write %s", f.name, text.Count(len(args), "value"), f.usage())
	}
	meant, err := f.expand(args)
	return shorthand{f.name + "(" + list(args) + ")", meant}, err
}

func is(f *field, words ...string) node {
	return comparison{field: f, op: equal, values: each(words, func(word string) value { return value{text: word} })}
}

func meaning(n node) func([]value) (node, error) {
	return func([]value) (node, error) { return n, nil }
}

// comparing defines a function that compares one field with its argument. The
// argument is never a keyword, so label(empty) looks for the label "empty".
func comparing(f *field, op operator) func([]value) (node, error) {
	return func(args []value) (node, error) {
		v := args[0]
		v.quoted = true
		return compare(f, op, false, v.at, []value{v})
	}
}

func has(args []value) (node, error) {
	f, err := fieldNamed(args[0])
	return comparison{f, equal, true, []value{{unset: true}}}, err
}

func anyOf(args []value) (node, error) {
	f, err := fieldNamed(args[0])
	if err != nil {
		return nil, err
	}
	return compare(f, equal, false, args[0].at, args[1:])
}

// containsEach makes one test for each value: "contains" for free text, and "equals"
// for any other field.
func containsEach(args []value) ([]node, error) {
	f, err := fieldNamed(args[0])
	if err != nil {
		return nil, err
	}
	op := equal
	if f.kind == exactKind || f.kind == textKind {
		op = contains
	}
	terms := make([]node, len(args)-1)
	for n, v := range args[1:] {
		terms[n], err = compare(f, op, false, v.at, []value{v})
		if err != nil {
			return nil, err
		}
	}
	return terms, nil
}

func stale(args []value) (node, error) {
	days, err := strconv.ParseUint(strings.TrimSuffix(strings.ToLower(args[0].text), "d"), 10, 14)
	if err != nil {
		return nil, args[0].at.fail("stale takes a number of days, such as 14, not %q", text.Clip(args[0].text, 40))
	}
	active := one("active", timeKind, "", func(s *subject) int64 { return micros(s.ActiveAt()) })
	return junction{true, []node{
		negation{is(lookup("status"), string(todo.Closed))},
		comparison{field: active, op: atMost, values: []value{{text: "-" + strconv.FormatUint(24*days, 10) + "h"}}},
	}}, nil
}

// mention is a bare word or string: text to find in the id, title or description.
func mention(v value) node {
	v.quoted = true
	return shorthand{v.String(), junction{false, each([]string{"id", "title", "description"}, func(name string) node {
		return comparison{field: lookup(name), op: contains, values: []value{v}}
	})}}
}
