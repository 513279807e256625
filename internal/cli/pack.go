package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/journal"
)

func (a *app) packCommand() *cobra.Command {
	var req coord.PackRequest
	cmd := &cobra.Command{
		Use:   "pack [ID]",
		Short: "Brief an agent on an issue's reasoning, within a budget",
		Args:  cobra.MaximumNArgs(1),
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
			req.Issue = firstArg(args)
			packed, err := project.Journal().Pack(ctx, req)
			if err != nil {
				return err
			}
			return emit(a, packed, func(p *page) { p.markdown(packed.Text) })
		}),
	}
	cmd.Flags().Var(parsed(&req.Mode, "mode", journal.ParseMode), "mode",
		"compact (the default, 2,048 bytes) or full (32 KiB)")
	cmd.Flags().IntVar(&req.Budget, "budget", 0, "the most `bytes` to print, instead of the mode's own")
	return cmd
}

func (a *app) contextCommand() *cobra.Command {
	var budget int
	cmd := &cobra.Command{
		Use:   "context [ID]",
		Short: "Show what a fresh agent needs to continue an issue",
		Args:  cobra.MaximumNArgs(1),
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
			found, err := project.Journal().Context(ctx, firstArg(args), budget)
			if err != nil {
				return err
			}
			return emit(a, found, func(p *page) { p.markdown(found.Text) })
		}),
	}
	cmd.Flags().IntVar(&budget, "budget", 0, "the most `bytes` to print (default 16 KiB)")
	return cmd
}

func (a *app) resumeCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "resume [ID]",
		Short: "Put an issue in focus, and show its context",
		Args:  cobra.MaximumNArgs(1),
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
			found, err := project.Journal().Resume(ctx, firstArg(args))
			if err != nil {
				return err
			}
			return emit(a, found, func(p *page) { p.markdown(found.Text) })
		}),
	}
}

func (a *app) exportPRCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "export-pr [ID]",
		Short:   "Write a pull request description from an issue's journal",
		Args:    cobra.MaximumNArgs(1),
		Example: "  td export-pr td-a1b2c3 | gh pr create --fill --body-file -",
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
			pr, err := project.Journal().PullRequest(ctx, firstArg(args))
			if err != nil {
				return err
			}
			return emit(a, pr, func(p *page) { p.markdown(pr.Text) })
		}),
	}
}

func (a *app) reclassifyCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "reclassify ID",
		Short: "Extract an issue's artifacts again, and show related issues",
		Args:  cobra.ExactArgs(1),
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
			found, err := project.Journal().Artifacts(ctx, args[0])
			if err != nil {
				return err
			}
			return emit(a, found, func(p *page) {
				p.line("RECLASSIFIED %s", found.Issue)
				for kind, names := range found.Artifacts.ByKind() {
					p.line("%s: %s", kind, strings.Join(names, ", "))
				}
				p.related(found.Related)
			})
		}),
	}
}
