package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/internal/text"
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

// treeRow is an issue in a tree: its cells, a note to follow them, and the issues below it.
type treeRow struct {
	cells    []cell
	note     string
	children []treeRow
}

// tree prints an issue and those below it, with what each depends on.
func (p *page) tree(root coord.Tree) { p.treeTable([]treeRow{treeRowOf(root)}) }

func treeRowOf(node coord.Tree) treeRow {
	row := treeRow{note: after(node.DependsOn), cells: briefRow(node.Brief)}
	for _, child := range node.Children {
		row.children = append(row.children, treeRowOf(child))
	}
	return row
}

// after names the first few of an issue's dependencies, or is "" if it has none.
func after(dependencies []todo.ID) string {
	if len(dependencies) == 0 {
		return ""
	}
	return "(after " + lists.JoinFirst(3, strings.Fields(text.Join(dependencies, " ")), " ") + ")"
}

// treeTable prints trees, with lines that join each issue to its parent.
func (p *page) treeTable(roots []treeRow) {
	// A table collapses runs of spaces, which would lose the indentation. So we indent with the blank
	// Braille character, and turn it into spaces once the table is laid out.
	const blank = "\u2800"
	var rows [][]cell
	// prefix goes before the node's own id, and childPrefix before the lines of all its descendants.
	var walk func(node treeRow, prefix, childPrefix string)
	walk = func(node treeRow, prefix, childPrefix string) {
		row := node.cells
		row[0].text = prefix + row[0].text
		if p.width > 0 {
			// In a terminal the note has a column, so that it is not cut off with the end of a long title.
			row = append(row, cell{node.note, faint})
		} else {
			row[len(row)-1].text += " " + node.note
		}
		rows = append(rows, row)
		for n, child := range node.children {
			if n == len(node.children)-1 {
				walk(child, childPrefix+"└─ ", childPrefix+blank+blank+blank)
			} else {
				walk(child, childPrefix+"├─ ", childPrefix+"│"+blank+blank)
			}
		}
	}
	for _, root := range roots {
		walk(root, "", "")
	}
	table := strings.Join(p.tableLines("", rows), "")
	p.out.WriteString(strings.ReplaceAll(table, blank, " "))
}
