package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

func (a *app) workSessionCommand() *cobra.Command {
	cmd := group("ws", "Work on several issues under one name, with one log and one handoff",
		a.workStartCommand(), a.workTagCommand(), a.workUntagCommand(), a.workLogCommand(), a.workHandoffCommand(),
		a.workEndCommand(), a.workListCommand(),
		a.workShowCommand("current", "Show the work session under way", cobra.NoArgs),
		a.workShowCommand("show [WS]", "Show a work session", cobra.MaximumNArgs(1)),
	)
	cmd.Aliases = []string{"worksession"}
	return cmd
}

// emitWorkChange prints a change to the work session. The JSON calls it action. The text has a line that starts
// with verb for each issue affected; start and end pass no verb, since they affect the work session alone.
func (a *app) emitWorkChange(action, verb string, r coord.WorkResult, err error) error {
	if err != nil {
		return err
	}
	type answer struct {
		Action string             `json:"action"`
		ID     todo.WorkSessionID `json:"id"`
		coord.WorkResult
	}
	work := r.WorkSession
	return emit(a, answer{action, work.ID, r}, func(p *page) {
		if verb != "" {
			for _, id := range r.Issues {
				p.line("%s %s (%s)", verb, id, work.ID)
			}
		}
		for _, result := range r.Results {
			p.result(result)
		}
		if !work.EndedAt.IsZero() {
			p.line("WORK SESSION ENDED: %s", work.ID)
		} else if verb == "" {
			p.line("WORK SESSION STARTED: %s", work.ID)
		}
	})
}

func (a *app) workStartCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "start NAME",
		Short: "Begin a work session",
		Args:  cobra.MinimumNArgs(1),
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
			result, err := project.WorkSessions().Start(ctx, strings.Join(args, " "))
			return a.emitWorkChange("ws_started", "", result, err)
		}),
	}
}

func (a *app) workEndCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "end",
		Short: "End the work session with no handoff",
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, _ []string) error {
			result, err := project.WorkSessions().End(ctx)
			return a.emitWorkChange("ws_ended", "", result, err)
		}),
	}
}

func (a *app) workTagCommand() *cobra.Command {
	var noStart bool
	cmd := &cobra.Command{
		Use:   "tag ID...",
		Short: "Add issues to the work session, and start them",
		Args:  cobra.MinimumNArgs(1),
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
			result, err := project.WorkSessions().Tag(ctx, args, !noStart)
			return a.emitWorkChange("ws_tagged", "TAGGED", result, err)
		}),
	}
	cmd.Flags().BoolVar(&noStart, "no-start", false, "add them without starting them")
	return cmd
}

func (a *app) workUntagCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "untag ID...",
		Short: "Take issues out of the work session",
		Args:  cobra.MinimumNArgs(1),
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
			result, err := project.WorkSessions().Untag(ctx, args)
			return a.emitWorkChange("ws_untagged", "UNTAGGED", result, err)
		}),
	}
}

func (a *app) workLogCommand() *cobra.Command {
	var s coord.Statement
	cmd := &cobra.Command{
		Use:   "log TEXT",
		Short: "Add to the timeline of every tagged issue",
		Args:  cobra.MinimumNArgs(1),
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
			s.Text = strings.Join(args, " ")
			if err := a.resolveTexts(ctx, &s.Text); err != nil {
				return err
			}
			result, err := project.WorkSessions().Log(ctx, s)
			return a.emitWorkChange("logged", "LOGGED", result, err)
		}),
	}
	entryTypeFlags(cmd, &s.Type)
	cmd.Flags().StringVar(&s.Issue, "only", "", "log to this `issue` alone")
	return cmd
}

func (a *app) workHandoffCommand() *cobra.Command {
	var req coord.WorkHandoff
	var f handoffFlags
	cmd := &cobra.Command{
		Use:   "handoff [NOTE]",
		Short: "Hand off every tagged issue, and end the work session",
		Args:  cobra.MaximumNArgs(1),
		Long: "Hand off every tagged issue, and end the work session.\n" +
			"It takes the inputs of td handoff or, given none, makes each handoff from the work session's log.",
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
			f.note = strings.TrimSpace(f.note + "\n" + firstArg(args))
			if err := f.read(ctx, a); err != nil {
				return err
			}
			req.Handoff, req.Note = f.Handoff, f.note
			result, err := project.WorkSessions().Handoff(ctx, req)
			return a.emitWorkChange("handoff_recorded", "HANDOFF RECORDED", result, err)
		}),
	}
	f.declare(cmd)
	cmd.Flags().BoolVar(&req.Continue, "continue", false, "leave the work session under way")
	cmd.Flags().BoolVar(&req.Review, "review", false, "submit the issues for review too")
	return cmd
}

func (a *app) workShowCommand(use, short string, arity cobra.PositionalArgs) *cobra.Command {
	var full bool
	cmd := &cobra.Command{
		Use:   use,
		Short: short,
		Args:  arity,
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
			d, err := project.WorkSessions().Show(ctx, firstArg(args))
			if err != nil {
				return err
			}
			return emit(a, d, func(p *page) {
				if d.WorkSession == nil {
					p.line("No work session is under way")
					return
				}
				p.heading("%s: %s", d.WorkSession.ID, text.Line(d.WorkSession.Name))
				p.line("Status: %s, started %s", workStatus(*d.WorkSession), ago(d.WorkSession.StartedAt))
				p.briefs("ISSUES", d.Briefs)
				// td ws log writes the same entry to every tagged issue. Show it once.
				entries := slices.CompactFunc(slices.Clone(d.Entries), func(a, b journal.Entry) bool {
					return a.At.Equal(b.At) && a.Words() == b.Words()
				})
				p.timeline(entries, full)
			})
		}),
	}
	cmd.Flags().BoolVar(&full, "full", false, "show its whole log")
	return cmd
}

func workStatus(w todo.WorkSession) string {
	if w.EndedAt.IsZero() {
		return "active"
	}
	return "completed"
}

func (a *app) workListCommand() *cobra.Command {
	type listed struct {
		todo.WorkSession
		Status string `json:"status"`
	}
	var limit int
	cmd := &cobra.Command{
		Use:     "list",
		Aliases: []string{"ls"},
		Short:   "List the work sessions, the latest first",
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, _ []string) error {
			all, err := project.WorkSessions().List(ctx)
			if err != nil {
				return err
			}
			list := make([]listed, len(all))
			for i, w := range all {
				list[i] = listed{w, workStatus(w)}
			}
			return emitRows(a, list, limit, "No work sessions", func(w listed) []cell {
				return []cell{
					{string(w.ID), blue}, {w.Status, cyan}, {w.Name, plain},
					{ago(w.StartedAt), faint}, {text.Join(w.Issues, " "), plain},
				}
			})
		}),
	}
	limitFlag(cmd, &limit)
	return cmd
}
