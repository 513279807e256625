package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/present"
)

func (a *app) workspaceSyncCommand() *cobra.Command {
	var req coord.SyncRequest
	cmd := &cobra.Command{
		Use:   "sync [NAME|ID]",
		Short: "Bring a workspace up to its base, and to the work it is stacked on",
		Long: "Bring a workspace, by default this one, up to its base and to the work it is stacked on. One that has\n" +
			"uncommitted work, or that conflicts, is left alone. What was submitted or approved stays as recorded.",
		Args: cobra.MaximumNArgs(1),
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
			req.Workspace = firstArg(args)
			results, err := project.Workspaces().Sync(ctx, req)
			if err != nil {
				return err
			}
			if req.All {
				return emit(a, results, func(p *page) { p.syncedAll(results) })
			}
			if err := emit(a, results[0], func(p *page) { p.synced(results[0]) }); err != nil {
				return err
			}
			return exitIf(results[0].Error != nil)
		}),
	}
	cmd.Flags().BoolVar(&req.All, "all", false, "every workspace, each after those below it")
	return cmd
}

func (p *page) syncedAll(results []coord.Synced) {
	for _, result := range results {
		p.synced(result)
	}
	if len(results) == 0 {
		p.line("No workspace to sync")
	}
}

func (p *page) synced(s coord.Synced) {
	for _, said := range present.Synced(s) {
		p.styledLine(style(said.Style), "%s", said.Text)
	}
}
