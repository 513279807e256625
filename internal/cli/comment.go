package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

func (a *app) commentCommand() *cobra.Command {
	s := coord.Statement{Type: journal.Comment}
	var file, at string
	type answer struct {
		Action  string              `json:"action"`
		ID      todo.ID             `json:"id"`
		Comment coord.CommentRecord `json:"comment"`
	}
	cmd := &cobra.Command{
		Use:     "comment ID TEXT",
		Short:   "Comment on an issue",
		Args:    cobra.MinimumNArgs(1),
		Long:    "Comment on an issue.\nTEXT may be @FILE, or - for stdin.",
		Example: `  td comment td-a1b2c3 --at env.go:21 "use LookupEnv"`,
	}
	record := func(ctx context.Context, project *coord.Project) (journal.Entry, error) {
		if cmd.Flags().Changed("at") {
			return project.Reviews().Comment(ctx, coord.LineComment{Issue: s.Issue, At: at, Text: s.Text})
		}
		return project.Journal().Log(ctx, s)
	}
	cmd.RunE = a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
		s.Issue = args[0]
		if err := a.readStatement(ctx, &s, args[1:], file); err != nil {
			return err
		}
		e, err := record(ctx, project)
		if err != nil {
			return err
		}
		comment := coord.CommentRecord{ID: e.ID, Issue: e.Issue, Session: e.Session, Text: e.Text, At: e.At}
		return emit(a, answer{"commented", e.Issue, comment}, func(p *page) { p.line("COMMENT ADDED %s", e.Issue) })
	})
	cmd.Flags().StringVar(&at, "at", "", "make a point on a line of its submission, given as `PATH:LINE`")
	cmd.Flags().StringVar(&file, "file", "", "read the text from a `file`")
	return cmd
}

func (a *app) commentsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "comments ID",
		Short: "List an issue's comments",
		Args:  cobra.ExactArgs(1),
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
			details, err := project.Issues().Show(ctx, args[0])
			if err != nil {
				return err
			}
			comments := details[0].Comments
			agents := map[journal.EntryID]session.Kind{}
			for _, entry := range details[0].Timeline {
				agents[entry.ID] = entry.Agent
			}
			return emit(a, comments, func(p *page) {
				for _, c := range comments {
					p.heading("%s, %s", authorOf(agents[c.ID], c.Session), ago(c.At))
					p.indented("  ", c.Text)
				}
				if len(comments) == 0 {
					p.line("No comments")
				}
			})
		}),
	}
	add := a.commentCommand()
	add.Use = "add ID TEXT"
	cmd.AddCommand(add)
	return cmd
}
