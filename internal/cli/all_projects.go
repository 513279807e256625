package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/fault"
)

func allProjectsFlag(cmd *cobra.Command, everywhere *bool) {
	cmd.Flags().BoolVar(everywhere, "all-projects", false, "look in every project where td init was run")
}

// searchable is one project, or all of the user's.
type searchable interface {
	Search(ctx context.Context, req coord.Search) (coord.Hits, error)
	Rejected(ctx context.Context, topic coord.Topic) (coord.Reasons, error)
}

// oneProject is a single project as a searchable: Issues has Search, and Journal has Rejected.
type oneProject struct {
	coord.Issues
	coord.Journal
}

// openSearchable opens what a search looks in: this project or, with --all-projects, all of the user's.
func (a *app) openSearchable(everywhere bool) (searchable, error) {
	if everywhere {
		return coord.OpenAll(a.options())
	}
	project, err := coord.Open(a.options())
	return oneProject{project.Issues(), project.Journal()}, err
}

func (a *app) migrateProjectCommand() *cobra.Command {
	var from, to string
	cmd := &cobra.Command{
		Use:   "migrate-project --from OLD --to NEW",
		Short: "Tell --all-projects that a project has moved",
		Long:  "Tell --all-projects that a project has moved. The project itself needs nothing: its store moved with it.",
		RunE: func(*cobra.Command, []string) error {
			if from == "" || to == "" {
				return fault.New(fault.Usage, "give --from and --to")
			}
			moved, err := coord.Relist(a.options(), from, to)
			if err != nil {
				return err
			}
			return emit(a, moved, func(p *page) { p.line("MIGRATED %s → %s", moved.From, moved.To) })
		},
	}
	cmd.Flags().StringVar(&from, "from", "", "the `directory` where the project was")
	cmd.Flags().StringVar(&to, "to", "", "the `directory` where it is now")
	ignoreFlags(cmd, "force")
	return cmd
}
