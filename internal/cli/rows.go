package cli

import "fmt"

// emitRows prints a list as a table, up to a limit (0 for none), and counts the rest.
func emitRows[T any](a *app, items []T, limit int, none string, row func(T) []cell) error {
	shown, rest := first(items, limit)
	return emitStart(a, shown, rest, none, func(p *page, items []T) {
		rows := make([][]cell, len(items))
		for i, item := range items {
			rows[i] = row(item)
		}
		p.table("", rows)
	})
}

// emitStart prints the first items of a list, and says how many were left out: on
// the page or, beside a JSON array, on stderr.
func emitStart[T any](a *app, shown []T, rest int, none string, render func(*page, []T)) error {
	if rest > 0 && a.wantsJSON() {
		a.warn(andMore(rest))
	}
	return emit(a, orEmpty(shown), func(p *page) {
		if render(p, shown); rest > 0 {
			p.toned(faint, "%s", andMore(rest))
		} else if len(shown) == 0 {
			p.line("%s", none)
		}
	})
}

// first cuts a list to a limit, of which 0 is none, and counts the rest.
func first[V any](all []V, limit int) (shown []V, rest int) {
	if limit <= 0 || limit > len(all) {
		return all, 0
	}
	return all[:limit], len(all) - limit
}

func andMore(rest int) string { return fmt.Sprintf("and %d more (all of them: --limit 0)", rest) }

// restInJSON counts what a page left out of a list that has no --limit, if anything.
func (p *page) restInJSON(indent string, rest int) {
	if rest > 0 {
		p.toned(faint, "%sand %d more (all of them: --json)", indent, rest)
	}
}

// orEmpty makes JSON say [] for none.
func orEmpty[T any](items []T) []T { return append([]T{}, items...) }
