package cli

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tandem/tandem/internal/present"
	"github.com/tandem/tandem/internal/rules/spending"
	"github.com/tandem/tandem/todo"
)

// usageStats prints what td run's agents used: in all, by agent, and for the dearest issues.
func (p *page) usageStats(report spending.Report) {
	if report.Total.Attempts == 0 {
		return
	}
	p.heading("RUNS")
	rows := present.Spending(report)
	dearestFirst := func(a, b todo.ID) int {
		x, y := report.ByIssue[a], report.ByIssue[b]
		return cmp.Or(cmp.Compare(y.Cost, x.Cost), cmp.Compare(y.InputTokens, x.InputTokens), cmp.Compare(a, b))
	}
	const issuesShown = 10
	shown, rest := cutToLimit(slices.SortedFunc(maps.Keys(report.ByIssue), dearestFirst), issuesShown)
	for _, id := range shown {
		rows = append(rows, present.Spent(string(id), report.ByIssue[id]))
	}
	p.table("  ", cellsOf(rows))
	p.restInJSON("  ", rest)
}
