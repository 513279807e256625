package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
)

func (a *app) workspaceCommand() *cobra.Command {
	cmd := group("workspace", "Give each agent a git worktree of its own",
		a.workspaceNewCommand(), a.workspaceListCommand(), a.workspacePathCommand(), a.workspaceLinkCommand(),
		a.workspaceUnlinkCommand(), a.workspaceSyncCommand(), a.workspaceRemoveCommand(), a.workspacePruneCommand())
	cmd.Aliases = []string{"worktree"}
	return cmd
}

func (a *app) workspacePathCommand() *cobra.Command {
	type answer struct {
		Path string `json:"path"`
	}
	return &cobra.Command{
		Use:     "path NAME|ID",
		Short:   "Print where a workspace, or an issue's code, is",
		Args:    cobra.ExactArgs(1),
		Example: `  cd "$(td workspace path td-a1b2c3)"`,
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
			path, err := project.Workspaces().Path(ctx, args[0])
			if err != nil {
				return err
			}
			return emit(a, answer{path}, func(p *page) { p.line("%s", path) })
		}),
	}
}

func (a *app) workspaceLinkCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "link ID [NAME]",
		Short: "Reserve an issue for a worktree, by default this one",
		Args:  cobra.RangeArgs(1, 2),
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
			result, err := project.Workspaces().Link(ctx, args[0], firstArg(args[1:]))
			if err != nil {
				return err
			}
			return emit(a, result, func(p *page) { p.line("LINKED %s to %s", result.ID, result.Worktree) })
		}),
	}
}

func (a *app) workspaceUnlinkCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "unlink ID",
		Short: "Free an issue from its workspace",
		Args:  cobra.ExactArgs(1),
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
			result, err := project.Workspaces().Unlink(ctx, args[0])
			if err != nil {
				return err
			}
			return emit(a, result, func(p *page) { p.line("UNLINKED %s", result.ID) })
		}),
	}
}

func (a *app) workspaceRemoveCommand() *cobra.Command {
	var force bool
	cmd := &cobra.Command{
		Use:     "rm NAME|ID",
		Short:   "Remove a workspace, unless work would be lost",
		Args:    cobra.ExactArgs(1),
		Aliases: []string{"remove", "delete"},
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
			removal, err := project.Workspaces().Remove(ctx, args[0], force)
			if err != nil {
				return err
			}
			return emit(a, removal, func(p *page) { p.removal(removal) })
		}),
	}
	cmd.Flags().BoolVarP(&force, "force", "f", false, "remove it whatever it holds; an unmerged branch is still kept")
	return cmd
}

func (a *app) workspacePruneCommand() *cobra.Command {
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "prune",
		Short: "Remove the workspaces whose work is finished",
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, _ []string) error {
			removals, err := project.Workspaces().Prune(ctx, dryRun)
			if err != nil {
				return err
			}
			return emit(a, removals, func(p *page) {
				for _, removal := range removals {
					p.removal(removal)
				}
				if len(removals) == 0 {
					p.line("No workspace to prune")
				}
			})
		}),
	}
	cmd.Flags().BoolVarP(&dryRun, "dry-run", "n", false, "only say what would be removed")
	return cmd
}

func (p *page) removal(r coord.Removal) {
	switch {
	case r.Kept != nil:
		p.styledLine(yellow, "KEPT %s: %s", r.Name, r.Kept.Message)
		if r.Kept.Hint != "" {
			p.styledLine(faint, "  %s", r.Kept.Hint)
		}
	case !r.Removed:
		p.line("WOULD REMOVE %s (%s)", r.Name, r.Path)
	case r.BranchDeleted:
		p.line("REMOVED %s and its branch", r.Name)
	case r.Branch != "":
		p.line("REMOVED %s; branch %s is kept", r.Name, r.Branch)
	default:
		p.line("REMOVED %s", r.Name)
	}
}
