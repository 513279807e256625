package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/todo"
)

func (a *app) whoamiCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "whoami",
		Short: "Show the caller's session",
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, _ []string) error {
			me, err := project.Sessions().Current(ctx)
			return a.emitSession("whoami", me, err)
		}),
	}
}

func (a *app) emitSession(action string, me coord.SessionInfo, err error) error {
	if err != nil {
		return err
	}
	type answer struct {
		Action string `json:"action"`
		coord.SessionInfo
		Touched []todo.ID `json:"issues_touched"`
	}
	return emit(a, answer{action, me, me.Issues}, func(p *page) {
		fields := []field{
			{"SESSION", string(me.ID)},
			{"NAME", me.Name},
			{"AGENT", string(me.Agent)},
			{"BRANCH", me.Branch},
			{"WORKTREE", me.Worktree},
			{"STARTED", me.Started.Format(time.RFC3339)},
			{"PREVIOUS SESSION", string(me.Previous)},
			{"HOLDS", text.Join(me.Issues, " ")},
			{"FOCUS", string(me.Focus)},
		}
		for _, f := range fields {
			if f.value != "" {
				p.line("%s: %s", f.label, text.Line(f.value))
			}
		}
	})
}

func (a *app) sessionCommand() *cobra.Command {
	var change coord.SessionChange
	cmd := &cobra.Command{
		Use:   "session [NAME]",
		Short: "Name the caller's session, or start its successor",
		Args:  cobra.MaximumNArgs(1),
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
			action := "session"
			if len(args) > 0 {
				action = "session_named"
				change.Name = args[0]
			}
			if change.New {
				action = "session_started"
			}
			me, err := project.Sessions().Change(ctx, change)
			return a.emitSession(action, me, err)
		}),
	}
	cmd.Flags().BoolVar(&change.New, "new", false, "start a successor, which takes over the claims, locks and focus")
	cmd.AddCommand(a.sessionListCommand(), a.sessionCleanupCommand())
	return cmd
}

func (a *app) sessionListCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "list",
		Aliases: []string{"ls"},
		Short:   "List the sessions that have not ended",
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, _ []string) error {
			sessions, err := project.Sessions().List(ctx)
			if err != nil {
				return err
			}
			return emit(a, sessions, func(p *page) { p.sessions("", sessions) })
		}),
	}
}

func (p *page) sessions(indent string, sessions []coord.SessionInfo) {
	const shown = 50
	var rows [][]cell
	listed, rest := cutToLimit(sessions, shown)
	for _, s := range listed {
		state := cell{"alive", green}
		if s.Current {
			state = cell{"you", bold}
		} else if s.Stale {
			state = cell{"stale", red}
		}
		rows = append(rows, []cell{
			{string(s.ID), blue}, state, {string(s.Agent), plain}, {s.Name, plain}, {s.Branch, cyan},
			{ago(s.LastActivity), faint}, {text.Join(s.Issues, " "), plain},
		})
	}
	p.table(indent, rows)
	p.restInJSON("", rest)
}

func (a *app) sessionCleanupCommand() *cobra.Command {
	var idle time.Duration
	cmd := &cobra.Command{
		Use:   "cleanup",
		Short: "End the stale sessions, and open again what they had in progress",
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, _ []string) error {
			ended, err := project.Sessions().Cleanup(ctx, idle)
			if err != nil {
				return err
			}
			return emit(a, ended, func(p *page) {
				p.line("ENDED %s", text.Count(len(ended), "stale session"))
				p.sessions("  ", ended)
			})
		}),
	}
	cmd.Flags().Var(parsed(&idle, "duration", text.ParseDuration), "older-than",
		"only those silent for this long, such as 7d")
	ignoreFlags(cmd, "force")
	return cmd
}
