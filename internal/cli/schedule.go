package cli

import (
	"context"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/todo"
)

func (a *app) deferCommand() *cobra.Command {
	return a.dayCommand("defer", "Put an issue off until a day", "DEFERRED %s until %s", "DEFERRAL CLEARED %s",
		func(day *todo.Date) coord.Fields { return coord.Fields{DeferUntil: day} })
}

func (a *app) dueCommand() *cobra.Command {
	return a.dayCommand("due", "Set the day an issue is due", "DUE DATE SET %s: %s", "DUE DATE CLEARED %s",
		func(day *todo.Date) coord.Fields { return coord.Fields{Due: day} })
}

// dayCommand makes defer or due, which set or clear one date of an issue. setLine and clearedLine are the formats
// of what it prints.
func (a *app) dayCommand(name, short, setLine, clearedLine string, set func(*todo.Date) coord.Fields) *cobra.Command {
	var remove bool
	cmd := &cobra.Command{
		Use:     name + " ID DAY",
		Short:   short,
		Args:    cobra.MinimumNArgs(1),
		Example: "  td " + name + " ID 2027-01-31     also tomorrow, friday, next-week, +3d, +2w, +1m",
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) (err error) {
			if countTrue(remove, len(args) > 1) != 1 {
				return fault.New(fault.Usage, "give either a day or --clear").WithHint("td %s %s +2w", name, args[0])
			}
			var day todo.Date
			if !remove {
				day, err = todo.ParseDate(strings.Join(args[1:], " "), time.Now())
				if err != nil {
					return err
				}
			}
			update := coord.Update{Move: coord.Move{Issues: args[:1]}, Fields: set(&day)}
			results, err := project.Issues().Update(ctx, update)
			if err != nil {
				return err
			}
			return emitEach(a, results, func(p *page, r coord.Result) {
				if remove {
					p.line(clearedLine, r.ID)
				} else {
					p.line(setLine, r.ID, day)
				}
			})
		}),
	}
	cmd.Flags().BoolVar(&remove, "clear", false, "remove the date")
	return cmd
}
