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
		Use:   "undo",
		Short: "Undo your own last action, unless someone has built on it",
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, _ []string) error {
			if list {
				return a.emitActions(project.History().Last(ctx, 10))
			}
			undone, err := project.History().Undo(ctx)
			if err != nil {
				return err
			}
			return emit(a, answer{"undone", undone.Subject, undone}, func(p *page) {
				p.line("UNDONE: %s %s", undone.Command, subjects(undone))
			})
		}),
	}
	cmd.Flags().BoolVar(&list, "list", false, "list your latest actions, and undo nothing")
	return cmd
}

func (a *app) lastCommand() *cobra.Command {
	var limit int
	cmd := &cobra.Command{
		Use:   "last",
		Short: "Show your latest actions",
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, _ []string) error {
			return a.emitActions(project.History().Last(ctx, limit))
		}),
	}
	cmd.Flags().IntVarP(&limit, "limit", "n", 1, "how many, or 0 for all")
	aliasFlags(cmd, map[string][]string{"limit": {"n"}})
	return cmd
}

// subjects names what an action changed: its issues, or else a board, a note or the like.
func subjects(d coord.Deed) string {
	if len(d.Issues) == 0 {
		return d.Subject
	}
	return text.Clip(text.Join(d.Issues, " "), 200)
}

func (a *app) emitActions(actions []coord.Deed, err error) error {
	if err != nil {
		return err
	}
	return emitRows(a, actions, 0, "This session has done nothing yet", func(d coord.Deed) []cell {
		row := []cell{{ago(d.At), faint}, {d.Command, plain}, {subjects(d), blue}, {"", yellow}}
		if d.Undone {
			row[len(row)-1].text = "(undone)"
		}
		return row
	})
}
