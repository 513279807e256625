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
	create, list := a.createCommandOf(new(todo.Task)), a.listCommandOf([]todo.Type{todo.Task})
	create.Short, list.Short = "Create a task", "List tasks, by default those not closed or deferred"
	return group("task", "Create and list tasks", create, list)
}

func (a *app) epicListCommand() *cobra.Command {
	var all bool
	var limit int
	cmd := &cobra.Command{
		Use: "list", Aliases: []string{"ls"}, Short: "List epics with their progress",
		RunE: a.inProject(func(ctx context.Context, p *coord.Project, _ []string) error {
			epics, err := p.Issues().Epics(ctx, all)
			if err != nil {
				return err
			}
			shown, rest := first(epics, limit)
			return emitStart(a, shown, rest, "No epics found", (*page).epics)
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
		progress, points := epic.Progress, ""
		if progress.Points > 0 {
			points = fmt.Sprintf("%d/%d points", progress.PointsClosed, progress.Points)
		}
		filled := barWidth * progress.Closed / max(1, progress.Total)
		rows[n] = []cell{
			{string(epic.ID), blue}, {string(epic.Priority), priorityTone(epic.Priority)}, {string(epic.Status), statusTone(epic.Status)},
			{epic.Title, plain}, {strings.Repeat("█", filled) + strings.Repeat("░", barWidth-filled), green},
			{fmt.Sprintf("%d/%d closed", progress.Closed, progress.Total), plain}, {points, faint},
		}
	}
	p.table("", rows)
}

func (a *app) treeCommand() *cobra.Command {
	var depth int
	cmd := &cobra.Command{
		Use: "tree ID", Short: "Show an issue and everything below it", Args: cobra.ExactArgs(1),
		RunE: a.inProject(func(ctx context.Context, p *coord.Project, args []string) error {
			tree, err := p.Issues().Tree(ctx, args[0], depth)
			if err != nil {
				return err
			}
			return emit(a, tree, func(p *page) { p.tree(tree) })
		}),
	}
	cmd.Flags().IntVar(&depth, "depth", 0, "how many levels to show below it, or 0 for all")
	return cmd
}

func (p *page) tree(root coord.Tree) {
	// A table would squeeze the spaces that indent a branch, so each is drawn with
	// stand-ins of the same width.
	const blank = "\u2800"
	var rows [][]cell
	var walk func(node coord.Tree, branch, trunk string)
	walk = func(node coord.Tree, branch, trunk string) {
		row := issueRow(&todo.Issue{ID: node.ID, Title: node.Title, Status: node.Status, Type: node.Type, Priority: node.Priority})
		row[0].text = branch + row[0].text
		rows = append(rows, row)
		for n, child := range node.Children {
			if n == len(node.Children)-1 {
				walk(child, trunk+"└─ ", trunk+blank+blank+blank)
			} else {
				walk(child, trunk+"├─ ", trunk+"│"+blank+blank)
			}
		}
	}
	walk(root, "", "")
	p.out.WriteString(strings.ReplaceAll(strings.Join(p.tableLines("", rows), ""), blank, " "))
}
