package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/todo"
)

type linkAnswer struct {
	Action string  `json:"action"`
	ID     todo.ID `json:"id"`
	coord.Linked
}

func (a *app) linkCommand() *cobra.Command {
	var req coord.Link
	var recursive bool
	cmd := &cobra.Command{
		Use:   "link ID PATH...",
		Short: "Link files, directories or globs to an issue, noting their content",
		Args:  cobra.MinimumNArgs(2),
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
			req.Issue, req.Paths = args[0], args[1:]
			req.Shallow = !recursive
			linked, err := project.Files().Link(ctx, req)
			if err != nil {
				return err
			}
			return emit(a, linkAnswer{"linked", linked.Issue, linked}, func(p *page) {
				p.line("LINKED %s to %s", text.Count(linked.Count, "file"), linked.Issue)
			})
		}),
	}
	cmd.Flags().Var(parsed(&req.Role, "role", todo.ParseRole), "role",
		"implementation (the default), test, reference or config")
	cmd.Flags().BoolVar(&recursive, "recursive", true, "include a directory's subdirectories")
	return cmd
}

func (a *app) unlinkCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "unlink ID PATH...",
		Short: "Unlink files from an issue",
		Args:  cobra.MinimumNArgs(2),
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
			unlinked, err := project.Files().Unlink(ctx, args[0], args[1:])
			if err != nil {
				return err
			}
			return emit(a, linkAnswer{"unlinked", unlinked.Issue, unlinked}, func(p *page) {
				p.line("UNLINKED %s from %s", text.Count(unlinked.Count, "file"), unlinked.Issue)
			})
		}),
	}
}

func (a *app) filesCommand() *cobra.Command {
	var q coord.FileQuery
	cmd := &cobra.Command{
		Use:   "files [ID]",
		Short: "List an issue's files, and what has become of each in its worktree",
		Args:  cobra.MaximumNArgs(1),
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
			q.Issue = firstArg(args)
			files, err := project.Files().Of(ctx, q)
			if err != nil {
				return err
			}
			styles := map[coord.FileStatus]style{
				coord.FileUnchanged: faint, coord.FileModified: yellow, coord.FileDeleted: red, coord.FileNew: green,
			}
			var rows [][]cell
			for _, f := range files {
				status := cell{"[" + string(f.Status) + "]", styles[f.Status]}
				rows = append(rows, []cell{{f.Path, plain}, status, {string(f.Role), faint}})
			}
			return emit(a, files, func(p *page) {
				p.table("", rows)
				if len(rows) == 0 {
					p.line("No files")
				}
			})
		}),
	}
	cmd.Flags().BoolVar(&q.Changed, "changed", false, "leave out the unchanged")
	cmd.Flags().BoolVarP(&q.Unlinked, "untracked", "u", false,
		"add the files with uncommitted changes that are not linked")
	return cmd
}
