package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
)

// moveCommand makes a command of the form "VERB ID... --reason TEXT", such as start or close. It puts the ids and
// the reason into move, calls do, and prints the results.
func (a *app) moveCommand(use, short string, move *coord.Move, do changeIssues) *cobra.Command {
	cmd := &cobra.Command{
		Use:   use,
		Short: short,
		Args:  cobra.ArbitraryArgs,
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
			move.Issues = args
			if err := a.resolveTexts(ctx, &move.Reason); err != nil {
				return err
			}
			return a.emitResults(do(ctx, project))
		}),
	}
	cmd.Flags().StringVarP(&move.Reason, "reason", "m", "", "why"+orFileOrStdin)
	aliasLetter(cmd.Flags(), "reason", "c")
	aliasLetter(cmd.Flags(), "reason", "n")
	aliasFlags(cmd, map[string][]string{"reason": {"message", "comment", "note", "notes", "resolution"}})
	return cmd
}

// changeIssues makes a command's one call to coord, once its arguments are in the request.
type changeIssues func(context.Context, *coord.Project) ([]coord.Result, error)

// takeFlag declares --take, for a command that can change an issue that another session holds.
func takeFlag(cmd *cobra.Command, move *coord.Move) {
	cmd.Flags().BoolVar(&move.Take, "take", false,
		"overrule a live session that holds it; needs --reason, and the holder is told")
}
