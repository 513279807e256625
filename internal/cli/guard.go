package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/fault"
)

func (a *app) guardCommand() *cobra.Command {
	var staged, install, uninstall bool
	cmd := &cobra.Command{
		Use:   "guard [PATH...]",
		Short: "Exit 1 if another session has locked one of these files",
		Args:  cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case countTrue(len(args) > 0, staged, install, uninstall) != 1:
				return usageError(cmd, "give paths, or one of --staged, --install and --uninstall")
			case install || uninstall:
				return a.emitCommitHook(coord.SetCommitHook(cmd.Context(), a.options(), install))
			default:
				return a.guard(cmd.Context(), args)
			}
		},
	}
	cmd.Flags().BoolVar(&staged, "staged", false, "check the files of the next commit")
	cmd.Flags().BoolVar(&install, "install", false, "add that check to git's pre-commit hook, beside your own")
	cmd.Flags().BoolVar(&uninstall, "uninstall", false, "remove that check from the hook")
	return cmd
}

// guard fails if another session has locked one of the paths or, given no paths, one of the staged files.
func (a *app) guard(ctx context.Context, paths []string) error {
	obstacles, err := a.findObstacles(ctx, paths)
	if err != nil && len(paths) == 0 {
		return fault.New(fault.From(err).Code, "cannot check the commit for locked files: %w", err).
			WithHint("find the cause with: td doctor; or commit unchecked with: git commit --no-verify")
	}
	if err != nil {
		return err
	}
	if err := coord.Refusal(obstacles); err != nil {
		return err
	}
	return emit(a, obstacles, func(*page) {})
}

func (a *app) findObstacles(ctx context.Context, paths []string) ([]coord.Obstacle, error) {
	project, err := coord.Open(a.options())
	if fault.Is(err, fault.NotInitialized) {
		// A global git hook runs in every repository, and one with no store has no locks.
		return []coord.Obstacle{}, nil
	}
	if err != nil {
		return nil, err
	}
	if len(paths) == 0 {
		return project.Locks().GuardStaged(ctx)
	}
	return project.Locks().Guard(ctx, paths)
}

func (a *app) emitCommitHook(state coord.CommitHook, err error) error {
	if err != nil {
		return err
	}
	return emit(a, state, func(p *page) {
		line := "UNINSTALLED " + state.Path
		if state.Installed {
			line = "INSTALLED " + state.Path
		}
		if !state.Changed {
			line += " (already so)"
		}
		p.line("%s", line)
		if state.Changed && state.InWorktree {
			p.line("That file is in the worktree: commit it, so that the other worktrees follow")
		}
	})
}
