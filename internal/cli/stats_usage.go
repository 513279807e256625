package cli

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/tandem/tandem/internal/rules/spending"
	"github.com/tandem/tandem/todo"
)

// usageStats prints what td run's agents used: in all, by agent, and for the dearest issues.
func (p *page) usageStats(report spending.Report) {
	if report.Total.Attempts == 0 {
		return
	}
	p.heading("RUNS")
	header := []cell{{"", faint}, {"attempts", faint}, {"tokens in", faint}, {"tokens out", faint}, {"cost", faint}}
	rows := [][]cell{header, usageRow("all", report.Total)}
	for _, name := range slices.Sorted(maps.Keys(report.ByAgent)) {
		rows = append(rows, usageRow(name, report.ByAgent[name]))
	}
	dearestFirst := func(a, b todo.ID) int {
		x, y := report.ByIssue[a], report.ByIssue[b]
		return cmp.Or(cmp.Compare(y.Cost, x.Cost), cmp.Compare(y.InputTokens, x.InputTokens), cmp.Compare(a, b))
	}
	const issuesShown = 10
	shown, rest := cutToLimit(slices.SortedFunc(maps.Keys(report.ByIssue), dearestFirst), issuesShown)
	for _, id := range shown {
		rows = append(rows, usageRow(string(id), report.ByIssue[id]))
	}
	p.table("  ", rows)
	p.restInJSON("  ", rest)
}

func usageRow(name string, sum spending.Sum) []cell {
	cost := fmt.Sprintf("$%.2f", sum.Cost)
	if sum.Unmetered == sum.Attempts {
		cost = "unmetered"
	} else if sum.Unmetered > 0 {
		cost += fmt.Sprintf(", and %d unmetered", sum.Unmetered)
	}
	return []cell{
		{name, blue}, {strconv.Itoa(sum.Attempts), plain},
		{strconv.FormatInt(sum.InputTokens, 10), plain}, {strconv.FormatInt(sum.OutputTokens, 10), plain}, {cost, plain},
	}
}
