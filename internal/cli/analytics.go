package cli

import (
	"context"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/text"
)

func (a *app) analyticsCommand() *cobra.Command {
	var forget bool
	cmd := &cobra.Command{
		Use:     "analytics",
		Aliases: []string{"errors", "usage"},
		Short:   "Show which commands are used and which fail",
		Long:    "Show which commands are used and which fail. TD_ANALYTICS=false stops the count.",
		RunE: a.inProject(func(_ context.Context, project *coord.Project, _ []string) error {
			if forget {
				if err := project.Analytics().Clear(); err != nil {
					return err
				}
			}
			uses, err := project.Analytics().Report()
			if err != nil {
				return err
			}
			return emitRows(a, uses, 0, "No commands are on record", func(u coord.CommandUse) []cell {
				failures := tally(u.Errors, slices.Sorted(maps.Keys(u.Errors)))
				return []cell{{u.Command, blue}, {text.Count(u.Runs, "run"), plain}, {failures, red}}
			})
		}),
	}
	cmd.Flags().BoolVar(&forget, "clear", false, "forget what was counted")
	return cmd
}
