package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/journal"
)

func (a *app) suggestionsCommand() *cobra.Command {
	var limit uint
	cmd := &cobra.Command{
		Use:   "suggestions [ID]",
		Short: "List captured entries that wait to be confirmed or dismissed",
		Args:  cobra.MaximumNArgs(1),
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
			entries, err := project.Journal().Suggestions(ctx, firstArg(args))
			if err != nil {
				return err
			}
			if limit > 0 && uint(len(entries)) > limit {
				defer a.warn(andMore(len(entries) - int(limit)))
				entries = entries[:limit]
			}
			return emit(a, entries, func(p *page) {
				var rows [][]cell
				for _, e := range entries {
					rows = append(rows, []cell{{string(e.ID), blue}, {string(e.Type), faint}, {e.Text, plain}})
				}
				p.table("", rows)
				if len(rows) == 0 {
					p.line("No suggestions are waiting.")
				}
			})
		}),
	}
	cmd.Flags().UintVarP(&limit, "limit", "n", 50, "show at most this many; 0 for all")
	return cmd
}

func (a *app) confirmCommand() *cobra.Command {
	return a.judgeCommand("confirm", "Keep entries that auto-capture suggested", coord.Journal.Confirm)
}

func (a *app) dismissCommand() *cobra.Command {
	return a.judgeCommand("dismiss", "Take suggested entries out of packs and searches", coord.Journal.Dismiss)
}

// judgeCommand makes confirm or dismiss.
func (a *app) judgeCommand(verb, short string, judge judgement) *cobra.Command {
	return &cobra.Command{
		Use:   verb + " EVENT...",
		Short: short,
		Args:  cobra.MinimumNArgs(1),
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
			entries, err := judge(project.Journal(), ctx, args)
			if err != nil {
				return err
			}
			return emitEach(a, entries, func(p *page, e journal.Entry) {
				p.line("%sED %s", strings.ToUpper(verb), e.ID)
			})
		}),
	}
}

// judgement is coord.Journal.Confirm or coord.Journal.Dismiss.
type judgement func(coord.Journal, context.Context, []string) ([]journal.Entry, error)
