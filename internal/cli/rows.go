package cli

import "fmt"

// emitRows prints a list as a table, up to a limit (0 for none), and counts the rest.
func emitRows[T any](a *app, items []T, limit int, none string, row func(T) []cell) error {
	total := len(items)
	if limit > 0 {
		items = items[:min(limit, total)]
	}
	return emitStart(a, items, total, none, row)
}

// emitStart prints the first items of a list, and says how many of the total were
// left out: on the page or, beside a JSON array, on stderr.
func emitStart[T any](a *app, items []T, total int, none string, row func(T) []cell) error {
	var more string
	if rest := total - len(items); rest > 0 {
		more = andMore(rest)
	}
	if more != "" && a.wantsJSON() {
		a.warn(more)
	}
	return emit(a, orEmpty(items), func(p *page) {
		rows := make([][]cell, len(items))
		for i, item := range items {
			rows[i] = row(item)
		}
		if p.table("", rows); total == 0 {
			p.line("%s", none)
		} else if more != "" {
			p.toned(faint, "%s", more)
		}
	})
}

func andMore(rest int) string { return fmt.Sprintf("and %d more (all of them: --limit 0)", rest) }
