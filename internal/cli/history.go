package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/text"
)

func (a *app) undoCommand() *cobra.Command {
	type answer struct {
		Action string     `json:"action"`
		ID     string     `json:"id"`
		Undone coord.Deed `json:"undone"`
	}
	var list bool
	cmd := &cobra.Command{
		Use: "undo", Short: "Undo your own last action, unless someone has built on it",
		RunE: a.inProject(func(ctx context.Context, p *coord.Project, _ []string) error {
			if list {
				return a.emitDeeds(p.History().Last(ctx, 10))
			}
			deed, err := p.History().Undo(ctx)
			if err != nil {
				return err
			}
			return emit(a, answer{"undone", deed.Subject, deed}, func(p *page) { p.line("UNDONE: %s %s", deed.Command, subjects(deed)) })
		}),
	}
	cmd.Flags().BoolVar(&list, "list", false, "list your latest actions, and undo nothing")
	return cmd
}

func (a *app) lastCommand() *cobra.Command {
	var limit int
	cmd := &cobra.Command{
		Use: "last", Short: "Show your latest actions",
		RunE: a.inProject(func(ctx context.Context, p *coord.Project, _ []string) error {
			return a.emitDeeds(p.History().Last(ctx, limit))
		}),
	}
	cmd.Flags().IntVarP(&limit, "limit", "n", 1, "how many, or 0 for all")
	spellings(cmd, map[string][]string{"limit": {"n"}})
	return cmd
}

func subjects(d coord.Deed) string {
	if len(d.Issues) == 0 {
		return d.Subject
	}
	return text.Clip(text.Join(d.Issues, " "), 200)
}

func (a *app) emitDeeds(deeds []coord.Deed, err error) error {
	if err != nil {
		return err
	}
	return emitRows(a, deeds, 0, "This session has done nothing yet", func(d coord.Deed) []cell {
		return []cell{{ago(d.At), faint}, {d.Command, plain}, {subjects(d), blue}, {map[bool]string{true: "(undone)"}[d.Undone], yellow}}
	})
}

func (a *app) checkHandoffCommand() *cobra.Command {
	var quiet bool
	cmd := &cobra.Command{
		Use: "check-handoff", Short: "Exit 1 if you have worked on an issue since its last handoff",
		RunE: a.inProject(func(ctx context.Context, p *coord.Project, _ []string) error {
			check, err := p.Journal().CheckHandoff(ctx)
			if err != nil {
				return err
			}
			err = emit(a, check, func(p *page) {
				if !quiet && !check.Needed {
					p.line("No handoff is needed")
				} else if !quiet {
					p.briefs("HANDOFF NEEDED (td handoff ID --done TEXT --remaining TEXT)", check.Due)
				}
			})
			if err == nil && check.Needed {
				return exitStatus(1)
			}
			return err
		}),
	}
	cmd.Flags().BoolVarP(&quiet, "quiet", "q", false, "print nothing")
	return cmd
}
