package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
)

// daysOf refuses a count of days that no duration can hold.
func daysOf(flag string, days int) (time.Duration, error) {
	const most = 36_500
	if days < 0 || days > most {
		return 0, fault.New(fault.Usage, "--%s goes from 0 to %d days, not %d", flag, most, days)
	}
	return time.Duration(days) * 24 * time.Hour, nil
}

func (a *app) staleCommand() *cobra.Command {
	const shown = 50
	var days int
	cmd := &cobra.Command{
		Use: "stale", Short: "List unfinished issues that have been idle for days",
		RunE: a.inProject(func(ctx context.Context, p *coord.Project, _ []string) error {
			idle, err := daysOf("days", days)
			if err != nil {
				return err
			}
			stale, err := p.Issues().Stale(ctx, idle)
			if err != nil {
				return err
			}
			return emit(a, stale, func(p *page) {
				var rows [][]cell
				listed, rest := first(stale, shown)
				for _, i := range listed {
					rows = append(rows, []cell{{string(i.ID), blue}, {ago(i.ActiveAt), faint}, {string(i.Status), statusTone(i.Status)}, {i.Title, plain}})
				}
				if p.table("", rows); len(stale) == 0 {
					p.line("No issue has been idle for %s", text.Count(days, "day"))
				}
				p.restInJSON("", rest)
			})
		}),
	}
	cmd.Flags().IntVar(&days, "days", 7, "list those idle for at least this many days")
	return cmd
}
