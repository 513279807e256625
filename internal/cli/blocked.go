package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/text"
)

func (a *app) blockedCommand() *cobra.Command {
	var limit int
	cmd := &cobra.Command{
		Use:   "blocked",
		Short: "List what is blocked, by its status, a dependency or an issue above it",
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, _ []string) error {
			blocked, err := project.Dependencies().Blocked(ctx)
			if err != nil {
				return err
			}
			shown, rest := cutToLimit(blocked, limit)
			return emitLimited(a, shown, rest, "Nothing is blocked", func(p *page, shown []coord.StalledIssue) {
				p.waiting("", shown)
			})
		}),
	}
	limitFlag(cmd, &limit)
	return cmd
}

func (a *app) readyCommand() *cobra.Command {
	var limit int
	cmd := &cobra.Command{
		Use:   "ready",
		Short: "List what can be started now, best first",
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, _ []string) error {
			list, err := project.Dependencies().Ready(ctx, limit)
			if err != nil {
				return err
			}
			return a.emitListing(list, "No issue is ready to take")
		}),
	}
	limitFlag(cmd, &limit)
	return cmd
}

// waiting prints a row for each blocked issue, with the reasons why it is blocked.
func (p *page) waiting(indent string, issues []coord.StalledIssue) {
	rows := make([][]cell, len(issues))
	for n := range issues {
		var why []string
		if issues[n].Reason != "" {
			why = append(why, text.Clip(issues[n].Reason, 120))
		}
		if len(issues[n].WaitsFor) > 0 {
			why = append(why, "waits for "+text.Join(issues[n].WaitsFor, ", "))
		}
		for _, holdback := range issues[n].HeldBackBy {
			why = append(why, holdback.String())
		}
		rows[n] = append(issueRow(&issues[n].Issue), cell{strings.Join(why, "; "), faint})
	}
	p.table(indent, rows)
}
