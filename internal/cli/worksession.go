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
		&cobra.Command{
			Use: "start NAME", Short: "Begin a work session", Args: cobra.MinimumNArgs(1),
			RunE: a.onWork("ws_started", "", func(ctx context.Context, w coord.WorkSessions, args []string) (coord.WorkResult, error) {
				return w.Start(ctx, strings.Join(args, " "))
			}),
		},
		a.workTagCommand(),
		&cobra.Command{
			Use: "untag ID...", Short: "Take issues out of the work session", Args: cobra.MinimumNArgs(1),
			RunE: a.onWork("ws_untagged", "UNTAGGED", func(ctx context.Context, w coord.WorkSessions, args []string) (coord.WorkResult, error) {
				return w.Untag(ctx, args)
			}),
		},
		a.workLogCommand(), a.workHandoffCommand(),
		&cobra.Command{
			Use: "end", Short: "End the work session with no handoff",
			RunE: a.onWork("ws_ended", "", func(ctx context.Context, w coord.WorkSessions, _ []string) (coord.WorkResult, error) {
				return w.End(ctx)
			}),
		},
		a.workShowCommand("current", "Show the work session under way", cobra.NoArgs),
		a.workShowCommand("show [WS]", "Show a work session", cobra.MaximumNArgs(1)),
		a.workListCommand(),
	)
	cmd.Aliases = []string{"worksession"}
	return cmd
}

// onWork runs a change to the work session, and prints verb for each issue in it.
func (a *app) onWork(action, verb string, do func(context.Context, coord.WorkSessions, []string) (coord.WorkResult, error)) func(*cobra.Command, []string) error {
	type answer struct {
		Action string             `json:"action"`
		ID     todo.WorkSessionID `json:"id"`
		coord.WorkResult
	}
	return a.inProject(func(ctx context.Context, p *coord.Project, args []string) error {
		r, err := do(ctx, p.WorkSessions(), args)
		if err != nil {
			return err
		}
		work := r.WorkSession
		return emit(a, answer{action, work.ID, r}, func(p *page) {
			for _, id := range r.Issues {
				if verb != "" {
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
	})
}

func (a *app) workTagCommand() *cobra.Command {
	var noStart bool
	cmd := &cobra.Command{
		Use: "tag ID...", Short: "Add issues to the work session, and start them", Args: cobra.MinimumNArgs(1),
		RunE: a.onWork("ws_tagged", "TAGGED", func(ctx context.Context, w coord.WorkSessions, args []string) (coord.WorkResult, error) {
			return w.Tag(ctx, args, !noStart)
		}),
	}
	cmd.Flags().BoolVar(&noStart, "no-start", false, "leave them as they are")
	return cmd
}

func (a *app) workLogCommand() *cobra.Command {
	var s coord.Statement
	cmd := &cobra.Command{
		Use: "log TEXT", Short: "Add to the timeline of every tagged issue", Args: cobra.MinimumNArgs(1),
		RunE: a.onWork("logged", "LOGGED", func(ctx context.Context, w coord.WorkSessions, args []string) (coord.WorkResult, error) {
			s.Text = strings.Join(args, " ")
			if err := a.expand(ctx, &s.Text); err != nil {
				return coord.WorkResult{}, err
			}
			return w.Log(ctx, s)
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
		Use: "handoff [NOTE]", Short: "Hand off every tagged issue, and end the work session", Args: cobra.MaximumNArgs(1),
		Long: "Hand off every tagged issue, and end the work session.\n" +
			"It takes the inputs of td handoff or, given none, makes each handoff from the work session's log.",
		RunE: a.onWork("handoff_recorded", "HANDOFF RECORDED", func(ctx context.Context, w coord.WorkSessions, args []string) (coord.WorkResult, error) {
			f.note = strings.TrimSpace(f.note + "\n" + firstArg(args))
			if err := f.read(ctx, a); err != nil {
				return coord.WorkResult{}, err
			}
			req.Handoff, req.Note = f.Handoff, f.note
			return w.Handoff(ctx, req)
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
		Use: use, Short: short, Args: arity,
		RunE: a.inProject(func(ctx context.Context, p *coord.Project, args []string) error {
			d, err := p.WorkSessions().Show(ctx, firstArg(args))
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
				// What went to every issue was said once.
				p.timeline(slices.CompactFunc(slices.Clone(d.Entries), func(a, b journal.Entry) bool {
					return a.At.Equal(b.At) && a.Words() == b.Words()
				}), full)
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
		Use: "list", Aliases: []string{"ls"}, Short: "List the work sessions, the latest first",
		RunE: a.inProject(func(ctx context.Context, p *coord.Project, _ []string) error {
			all, err := p.WorkSessions().List(ctx)
			if err != nil {
				return err
			}
			list := make([]listed, len(all))
			for i, w := range all {
				list[i] = listed{w, workStatus(w)}
			}
			return emitRows(a, list, limit, "No work sessions", func(w listed) []cell {
				return []cell{{string(w.ID), blue}, {w.Status, cyan}, {w.Name, plain}, {ago(w.StartedAt), faint}, {text.Join(w.Issues, " "), plain}}
			})
		}),
	}
	limitFlag(cmd, &limit)
	return cmd
}
