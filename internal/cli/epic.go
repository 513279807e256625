package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/present"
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
		done := barWidth * (progress.Closed - progress.ToLand) / max(1, progress.Total)
		bar := strings.Repeat("█", done) + strings.Repeat("▒", filled-done) + strings.Repeat("░", barWidth-filled)
		rows[n] = []cell{
			{string(epic.ID), blue},
			{string(epic.Priority), priorityStyle(epic.Priority)},
			{string(epic.Status), statusStyle(epic.Status)},
			{epic.Title, plain},
			{bar, green},
			{present.Progress(progress), plain},
			{points, faint},
		}
	}
	p.table("", rows)
}
