package cli

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/internal/text"
)

// emit prints a command's answer: value with --json, and otherwise what render puts on a page. Pass an empty list
// and not a nil one, so that the JSON is [] and not null.
func emit[V any](a *app, value V, render func(*page)) error {
	if a.wantsJSON() {
		return a.emitJSON(value)
	}
	p := a.newPage()
	render(p)
	_, err := fmt.Fprint(a.Stdout, p.out.String())
	return err
}

// emitJSON prints a value as JSON: indented for a terminal, and on one line for a program.
func (a *app) emitJSON(value any) error {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if isTerminal(a.Stdout) {
		encoder.SetIndent("", "  ")
	}
	if err := encoder.Encode(value); err != nil {
		return err
	}
	_, err := a.Stdout.Write(text.SafeJSON(encoded.Bytes()))
	return err
}

// emitEach prints the answer of a command that takes several ids. In JSON, one value is an object, and any other
// number of them is an array.
func emitEach[V any](a *app, values []V, render func(*page, V)) error {
	renderAll := func(p *page) {
		for _, v := range values {
			render(p, v)
		}
	}
	if len(values) == 1 {
		return emit(a, values[0], renderAll)
	}
	return emit(a, values, renderAll)
}

// emitRows prints a list as a table, up to a limit (0 for none), and counts the rest.
func emitRows[T any](a *app, items []T, limit int, none string, row func(T) []cell) error {
	shown, rest := cutToLimit(items, limit)
	return emitLimited(a, shown, rest, none, func(p *page, items []T) {
		rows := make([][]cell, len(items))
		for i, item := range items {
			rows[i] = row(item)
		}
		p.table("", rows)
	})
}

// emitLimited prints the shown part of a list, or the message none if it is empty, and says that rest more were
// left out. A JSON array has no room for that remark, so with --json it goes to stderr.
func emitLimited[T any](a *app, shown []T, rest int, none string, render func(*page, []T)) error {
	if rest > 0 && a.wantsJSON() {
		a.warn(andMore(rest))
	}
	return emit(a, lists.NonNil(shown), func(p *page) {
		render(p, shown)
		if rest > 0 {
			p.styledLine(faint, "%s", andMore(rest))
		} else if len(shown) == 0 {
			p.line("%s", none)
		}
	})
}

// cutToLimit cuts a list to a limit, and counts the rest. A limit of 0 keeps everything.
func cutToLimit[V any](all []V, limit int) (shown []V, rest int) {
	if limit <= 0 || limit > len(all) {
		return all, 0
	}
	return all[:limit], len(all) - limit
}

// andMore says how many items --limit left out.
func andMore(rest int) string { return fmt.Sprintf("and %d more (all of them: --limit 0)", rest) }

// andMoreUncounted is andMore for a search, which stops at the limit and so cannot count the rest.
const andMoreUncounted = "and more (all of them: --limit 0)"

// restInJSON says how many items were left out, if any, of a list that has no --limit and is whole only in JSON.
func (p *page) restInJSON(indent string, rest int) {
	if rest > 0 {
		p.styledLine(faint, "%sand %d more (all of them: --json)", indent, rest)
	}
}
