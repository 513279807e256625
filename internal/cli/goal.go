package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/fault"
)

func (a *app) goalCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "goal ID TEXT",
		Short: "Say what an issue is for",
		Args:  cobra.MinimumNArgs(2),
		Long:  "Say what an issue is for.\nTEXT may be @FILE, or - for stdin.",
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
			goal := strings.Join(args[1:], " ")
			if err := a.resolveTexts(ctx, &goal); err != nil {
				return err
			}
			update := coord.Update{Move: coord.Move{Issues: args[:1]}, Fields: coord.Fields{Goal: &goal}}
			return a.emitResults(project.Issues().Update(ctx, update))
		}),
	}
}

func (a *app) externalCommand() *cobra.Command {
	var added []string
	cmd := &cobra.Command{
		Use:   "external ID REF...",
		Short: "Link an issue to a ticket or a URL elsewhere",
		Args:  cobra.MinimumNArgs(1),
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
			refs := slices.Concat(args[1:], added)
			if len(refs) == 0 {
				return fault.New(fault.Usage, "no reference was given").WithHint("td external %s OPS-306", args[0])
			}
			return a.emitResult(project.Issues().AddExternal(ctx, args[0], refs...))
		}),
	}
	cmd.Flags().StringArrayVar(&added, "add", nil, "")
	hideFlags(cmd.Flags(), "add")
	return cmd
}
