package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/todo"
)

func (a *app) createCommand() *cobra.Command { return a.createCommandOf(nil) }

// createCommandOf makes a create command whose issues have the given type unless --type says otherwise. Nil leaves
// the default to coord.
func (a *app) createCommandOf(kind *todo.Type) *cobra.Command {
	f := fieldFlags{Fields: coord.Fields{Type: kind}}
	cmd := &cobra.Command{
		Use:     "create TITLE",
		Aliases: []string{"add", "new"},
		Short:   "Create an issue",
		Args:    cobra.ArbitraryArgs,
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
			if countTrue(len(args) > 0, f.Title != nil) != 1 {
				return fault.New(fault.Usage, "give one title").WithHint(`td create "TITLE"`)
			}
			if err := f.read(ctx, a); err != nil {
				return err
			}
			if f.Title == nil {
				f.Title = new(strings.Join(args, " "))
				a.warnOfSeveralTitles(args)
			}
			return a.emitResult(project.Issues().Create(ctx, f.Fields))
		}),
	}
	f.declare(cmd)
	return cmd
}

// warnOfSeveralTitles notes the likely mistake in td create "Parse dates" "Print dates". Words that are not quoted,
// as in td create Parse dates, are meant as one title.
func (a *app) warnOfSeveralTitles(args []string) {
	quoted := func(arg string) bool { return strings.Contains(arg, " ") }
	if len(args) > 1 && slices.ContainsFunc(args, quoted) {
		a.warn("the arguments were joined into one title; to create several issues at once: td import PLAN.md")
	}
}

func (a *app) updateCommand() *cobra.Command {
	var req coord.Update
	var f fieldFlags
	var cleared []string
	cmd := &cobra.Command{
		Use:     "update ID...",
		Aliases: []string{"edit"},
		Short:   "Change issues",
		Args:    cobra.MinimumNArgs(1),
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
			if err := f.read(ctx, a); err != nil {
				return err
			}
			if err := a.resolveTexts(ctx, &req.Reason, &req.Comment); err != nil {
				return err
			}
			for _, name := range cleared {
				if err := f.clear(name); err != nil {
					return err
				}
			}
			req.Issues = args
			req.Fields = f.Fields
			req.Erase = len(cleared) > 0
			if req.Fields == (coord.Fields{}) && req.Status == "" && req.Comment == "" {
				return fault.New(fault.Usage, "nothing to change").WithHint("see the flags with: td update --help")
			}
			return a.emitResults(project.Issues().Update(ctx, req))
		}),
	}
	f.declare(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&req.Append, "append", false,
		"add to the description or acceptance criteria, instead of replacing them")
	flags.StringSliceVar(&cleared, "clear", nil, "empty these `fields`")
	flags.VarP(parsed(&req.Status, "status", todo.ParseStatus), "status", "s",
		"change the status, under the same rules as td start, td close and the rest")
	choiceFlag(flags, &req.Status, todo.InProgress, "claim", "", "")
	flags.StringVarP(&req.Comment, "comment", "m", "", "add a comment"+orFileOrStdin)
	flags.StringVar(&req.Reason, "reason", "", "why the status changes")
	takeFlag(cmd, &req.Move)
	hideFlags(flags, "claim")
	return cmd
}

func (a *app) closeCommand() *cobra.Command {
	var req coord.Close
	cmd := a.moveCommand("close [ID...]", "Close issues; implemented work needs a review instead", &req.Move,
		func(ctx context.Context, project *coord.Project) ([]coord.Result, error) {
			if err := a.resolveTexts(ctx, &req.Outcome); err != nil {
				return nil, err
			}
			return project.Issues().Close(ctx, req)
		})
	cmd.Aliases = []string{"done", "complete"}
	cmd.Flags().StringVar(&req.Outcome, "outcome", "", "how it turned out"+orFileOrStdin)
	cmd.Flags().Var(parsed(&req.Tag, "tag", todo.ParseOutcomeTag), "outcome-tag",
		"done (the default), abandoned or superseded")
	takeFlag(cmd, &req.Move)
	return cmd
}

func (a *app) reopenCommand() *cobra.Command {
	var move coord.Move
	cmd := a.moveCommand("reopen ID...", "Open closed issues again", &move,
		func(ctx context.Context, project *coord.Project) ([]coord.Result, error) {
			return project.Issues().Reopen(ctx, move)
		})
	cmd.Args = cobra.MinimumNArgs(1)
	return cmd
}

func (a *app) deleteCommand() *cobra.Command {
	var move coord.Move
	cmd := a.moveCommand("delete ID...", "Hide issues; restore brings them back", &move,
		func(ctx context.Context, project *coord.Project) ([]coord.Result, error) {
			return project.Issues().Delete(ctx, move)
		})
	cmd.Args = cobra.MinimumNArgs(1)
	cmd.Aliases = []string{"rm"}
	takeFlag(cmd, &move)
	ignoreFlags(cmd, "force", "yes")
	aliasLetter(cmd.Flags(), "force", "f")
	aliasLetter(cmd.Flags(), "yes", "y")
	return cmd
}

func (a *app) restoreCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "restore ID...",
		Short: "Bring back deleted issues",
		Args:  cobra.MinimumNArgs(1),
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
			return a.emitResults(project.Issues().Restore(ctx, args))
		}),
	}
}
