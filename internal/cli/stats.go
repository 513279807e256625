package cli

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/rules/spending"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/todo"
)

func (a *app) statsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "stats",
		Aliases: []string{"info"},
		Short:   "Show counts, cycle time, review time, rework and what runs cost",
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, _ []string) error {
			stats, err := project.Issues().Stats(ctx)
			if err != nil {
				return err
			}
			usage, err := project.Runs().Spending(ctx)
			if err != nil {
				return err
			}
			all := struct {
				coord.Stats
				Usage spending.Report `json:"usage"`
			}{stats, usage}
			return emit(a, all, func(p *page) {
				p.stats(stats)
				p.usageStats(usage)
			})
		}),
	}
	cmd.AddCommand(a.analyticsCommand())
	return cmd
}

func (p *page) stats(s coord.Stats) {
	p.heading("ISSUES (%d)", s.Total)
	statuses := tally(s.ByStatus, todo.Statuses())
	if s.ToLand > 0 {
		statuses += fmt.Sprintf(" (%d to land)", s.ToLand)
	}
	p.indented("  status    ", statuses)
	p.indented("  type      ", tally(s.ByType, todo.Types()))
	p.indented("  priority  ", tally(s.ByPriority, todo.Priorities()))
	p.heading("REVIEW (median times)")
	header := []cell{{"", faint}, {"reviewed", faint}, {"cycle time", faint}, {"review wait", faint}, {"rework", faint}}
	rows := [][]cell{header, flowRow("all", &s.Flow)}
	for _, kind := range slices.Sorted(maps.Keys(s.ByAgent)) {
		rows = append(rows, flowRow(string(kind), s.ByAgent[kind]))
	}
	p.table("  ", rows)
	e := s.Entries
	p.heading("ENTRIES (%d)", e.Total)
	p.indented("  type      ", tally(e.ByType, slices.Sorted(maps.Keys(e.ByType))))
	p.indented("  source    ", tally(e.BySource, slices.Sorted(maps.Keys(e.BySource))))
	if n := e.Suggestions; n.Pending+n.Kept+n.Dismissed > 0 {
		p.line("  suggestions: %d kept, %d dismissed, %d not yet judged", n.Kept, n.Dismissed, n.Pending)
	}
}

// tally formats counts as "3 open, 1 closed", in the given order and without the zeros.
func tally[K ~string](counts map[K]int, order []K) string {
	var parts []string
	for _, key := range order {
		if counts[key] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[key], key))
		}
	}
	return strings.Join(parts, ", ")
}

// flowRow is a row of the review table: how quickly the work of all agents, or of one kind, gets through review.
func flowRow(name string, f *coord.Flow) []cell {
	median := func(d coord.Durations) cell {
		if d.Count == 0 {
			return cell{"-", faint}
		}
		return cell{text.Age(time.Duration(d.MedianSeconds * float64(time.Second))), plain}
	}
	return []cell{
		{name, blue}, {strconv.Itoa(f.Reviewed), plain}, median(f.CycleTime), median(f.ReviewWait),
		{fmt.Sprintf("%.0f%%", 100*f.ReworkRate), plain},
	}
}
