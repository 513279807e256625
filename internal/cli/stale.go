package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/text"
)

func (a *app) staleCommand() *cobra.Command {
	const shown = 50
	var days int
	cmd := &cobra.Command{
		Use:   "stale",
		Short: "List unfinished issues that have been idle for days",
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, _ []string) error {
			idle, err := daysOf("days", days)
			if err != nil {
				return err
			}
			stale, err := project.Issues().Stale(ctx, idle)
			if err != nil {
				return err
			}
			return emit(a, stale, func(p *page) {
				var rows [][]cell
				listed, rest := cutToLimit(stale, shown)
				for _, i := range listed {
					rows = append(rows, []cell{
						{string(i.ID), blue}, {ago(i.ActiveAt), faint},
						{string(i.Status), statusStyle(i.Status)}, {i.Title, plain},
					})
				}
				p.table("", rows)
				if len(stale) == 0 {
					p.line("No issue has been idle for %s", text.Count(days, "day"))
				}
				p.restInJSON("", rest)
			})
		}),
	}
	cmd.Flags().IntVar(&days, "days", 7, "list those idle for at least this many days")
	return cmd
}
