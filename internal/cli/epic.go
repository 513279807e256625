package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/todo"
)

func (a *app) epicCommand() *cobra.Command {
	create := a.createCommandOf(new(todo.Epic))
	create.Short = "Create an epic"
	return group("epic", "Create epics, and follow their progress", create, a.epicListCommand())
}

func (a *app) taskCommand() *cobra.Command {
	create := a.createCommandOf(new(todo.Task))
	create.Short = "Create a task"
	list := a.listCommandOf([]todo.Type{todo.Task})
	list.Short = "List tasks, by default those not closed or deferred"
	return group("task", "Create and list tasks", create, list)
}

func (a *app) epicListCommand() *cobra.Command {
	var all bool
	var limit int
	cmd := &cobra.Command{
		Use:     "list",
		Aliases: []string{"ls"},
		Short:   "List epics with their progress",
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, _ []string) error {
			epics, err := project.Issues().Epics(ctx, all)
			if err != nil {
				return err
			}
			shown, rest := cutToLimit(epics, limit)
			return emitLimited(a, shown, rest, "No epics found", (*page).epics)
		}),
	}
	cmd.Flags().BoolVarP(&all, "all", "a", false, "closed and deferred ones too")
	limitFlag(cmd, &limit)
	return cmd
}

func (p *page) epics(epics []coord.Epic) {
	const barWidth = 10
	rows := make([][]cell, len(epics))
	for n, epic := range epics {
		progress := epic.Progress
		points := ""
		if progress.Points > 0 {
			points = fmt.Sprintf("%d/%d points", progress.PointsClosed, progress.Points)
		}
		filled := barWidth * progress.Closed / max(1, progress.Total)
		rows[n] = []cell{
			{string(epic.ID), blue},
			{string(epic.Priority), priorityStyle(epic.Priority)},
			{string(epic.Status), statusStyle(epic.Status)},
			{epic.Title, plain},
			{strings.Repeat("█", filled) + strings.Repeat("░", barWidth-filled), green},
			{fmt.Sprintf("%d/%d closed", progress.Closed, progress.Total), plain},
			{points, faint},
		}
	}
	p.table("", rows)
}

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
