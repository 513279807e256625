package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/todo"
)

func (a *app) treeCommand() *cobra.Command {
	var depth int
	cmd := &cobra.Command{
		Use:   "tree ID",
		Short: "Show an issue and everything below it",
		Args:  cobra.ExactArgs(1),
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
			tree, err := project.Issues().Tree(ctx, args[0], depth)
			if err != nil {
				return err
			}
			return emit(a, tree, func(p *page) { p.tree(tree) })
		}),
	}
	cmd.Flags().IntVar(&depth, "depth", 0, "how many levels to show below it, or 0 for all")
	return cmd
}

// tree prints an issue and those below it, with lines that join each to its parent.
func (p *page) tree(root coord.Tree) {
	// A table collapses runs of spaces, which would lose the indentation. So we indent with the blank
	// Braille character, and turn it into spaces once the table is laid out.
	const blank = "\u2800"
	var rows [][]cell
	// prefix goes before the node's own id, and childPrefix before the lines of all its descendants.
	var walk func(node coord.Tree, prefix, childPrefix string)
	walk = func(node coord.Tree, prefix, childPrefix string) {
		row := issueRow(&todo.Issue{
			ID: node.ID, Title: node.Title, Status: node.Status, Type: node.Type, Priority: node.Priority,
		})
		row[0].text = prefix + row[0].text
		rows = append(rows, row)
		for n, child := range node.Children {
			if n == len(node.Children)-1 {
				walk(child, childPrefix+"└─ ", childPrefix+blank+blank+blank)
			} else {
				walk(child, childPrefix+"├─ ", childPrefix+"│"+blank+blank)
			}
		}
	}
	walk(root, "", "")
	table := strings.Join(p.tableLines("", rows), "")
	p.out.WriteString(strings.ReplaceAll(table, blank, " "))
}
