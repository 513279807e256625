package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/query"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// moveCommand makes a command that takes issues and a reason into move, and then
// runs do.
func (a *app) moveCommand(use, short string, move *coord.Move, do func(context.Context, *coord.Project) ([]coord.Result, error)) *cobra.Command {
	cmd := &cobra.Command{
		Use: use, Short: short, Args: cobra.ArbitraryArgs,
		RunE: a.inProject(func(ctx context.Context, p *coord.Project, args []string) error {
			move.Issues = args
			if err := a.expand(ctx, &move.Reason); err != nil {
				return err
			}
			return a.emitResults(do(ctx, p))
		}),
	}
	cmd.Flags().StringVarP(&move.Reason, "reason", "m", "", "why"+fromElsewhere)
	shorthand(cmd.Flags(), "reason", "c")
	shorthand(cmd.Flags(), "reason", "n")
	spellings(cmd, map[string][]string{"reason": {"message", "comment", "note", "notes", "resolution"}})
	return cmd
}

func takeFlag(cmd *cobra.Command, move *coord.Move) {
	cmd.Flags().BoolVar(&move.Take, "take", false, "overrule a live session that holds it; needs --reason, and the holder is told")
}

func (a *app) nextCommand() *cobra.Command {
	var pick coord.Pick
	var claim bool
	var wait time.Duration
	cmd := &cobra.Command{
		Use: "next", Short: "Show the best issue to take, or take it",
		RunE: a.inProject(func(ctx context.Context, p *coord.Project, _ []string) error {
			if wait > 0 {
				return a.awaitNext(ctx, p.Waits(), pick, claim, wait)
			}
			if claim {
				return a.emitClaimed(p.Claims().ClaimNext(ctx, pick))
			}
			return a.emitNext(p.Claims().Next(ctx, pick))
		}),
	}
	cmd.Flags().BoolVar(&claim, "claim", false, "start it in the same step, so that no other agent gets it")
	waitFlag(cmd, &wait, "wait for work if there is none")
	cmd.Flags().VarP(parsed(&pick.Filter, "query", query.Parse), "filter", "f", "only among the issues that match this TDQ")
	return cmd
}

func (a *app) emitNext(issue todo.Issue, err error) error {
	if fault.Is(err, fault.NothingReady) {
		return emit(a, (*todo.Issue)(nil), func(p *page) { p.line("No issue is ready to take") })
	} else if err != nil {
		return err
	}
	return emit(a, issue, func(p *page) {
		p.issues("", []todo.Issue{issue})
		p.toned(faint, "take it with: td next --claim")
	})
}

// emitClaimed prints the issue itself, as next does, and what was done to it.
func (a *app) emitClaimed(r coord.Result, err error) error {
	if err != nil {
		return err
	}
	type claimed struct {
		todo.Issue
		Action   coord.Action       `json:"action"`
		Session  session.ID         `json:"session"`
		Repeated bool               `json:"repeated,omitempty"`
		Worktree string             `json:"worktree,omitempty"`
		Related  []journal.Relative `json:"related,omitempty"`
	}
	return emit(a, claimed{r.Issue, r.Action, r.Session, r.Repeated, r.Worktree, r.Related}, func(p *page) {
		p.result(r)
		p.issue(&r.Issue)
		if r.Issue.Rework || r.Issue.Entries > 2 {
			p.heading("It has a history; read it first: td context %s", r.ID)
		}
	})
}

func (a *app) startCommand() *cobra.Command {
	var req coord.Start
	cmd := a.moveCommand("start [ID...]", "Claim issues, so that nobody else can take them", &req.Move,
		func(ctx context.Context, p *coord.Project) ([]coord.Result, error) { return p.Claims().Start(ctx, req) })
	cmd.Aliases = []string{"begin"}
	cmd.Flags().BoolVar(&req.Unblock, "force", false, "start it even though it is blocked")
	takeFlag(cmd, &req.Move)
	return cmd
}

func (a *app) unstartCommand() *cobra.Command {
	var sweep coord.Sweep
	var idle *time.Duration
	cmd := a.moveCommand("unstart [ID...]", "Give up your claim on issues", &sweep.Move,
		func(ctx context.Context, p *coord.Project) ([]coord.Result, error) {
			switch {
			case idle == nil && sweep.Session == "":
				return p.Claims().Unstart(ctx, sweep.Move)
			case len(sweep.Issues) > 0, idle != nil && sweep.Session != "":
				return nil, fault.New(fault.Usage, "give only one of ids, --session and --stale")
			case idle != nil:
				sweep.Idle = *idle
			}
			return p.Claims().Release(ctx, sweep)
		})
	cmd.Aliases = []string{"stop"}
	cmd.Flags().Var(parsed(&sweep.Session, "session", verbatim[session.ID]), "session", "release every issue that this session has in progress")
	cmd.Flags().Var(optional(&idle, "duration", text.ParseDuration), "stale", "release every issue that stale sessions have left for this long")
	takeFlag(cmd, &sweep.Move)
	tolerate(cmd, "force")
	return cmd
}

func (a *app) blockCommand() *cobra.Command {
	var move coord.Move
	return a.moveCommand("block [ID...]", "Mark issues as blocked", &move,
		func(ctx context.Context, p *coord.Project) ([]coord.Result, error) {
			return p.Claims().Block(ctx, move)
		})
}

func (a *app) unblockCommand() *cobra.Command {
	var move coord.Move
	return a.moveCommand("unblock [ID...]", "Let blocked issues go on", &move,
		func(ctx context.Context, p *coord.Project) ([]coord.Result, error) {
			return p.Claims().Unblock(ctx, move)
		})
}

func (a *app) focusCommand() *cobra.Command {
	return &cobra.Command{
		Use: "focus ID", Short: "Choose the issue that commands mean when they name none", Args: cobra.ExactArgs(1),
		RunE: a.inProject(func(ctx context.Context, p *coord.Project, args []string) error {
			return a.emitResult(p.Claims().Focus(ctx, args[0]))
		}),
	}
}

func (a *app) unfocusCommand() *cobra.Command {
	type answer struct {
		Action   string  `json:"action"`
		Previous todo.ID `json:"previous_issue"`
	}
	return &cobra.Command{
		Use: "unfocus", Short: "Clear the focus",
		RunE: a.inProject(func(ctx context.Context, p *coord.Project, _ []string) error {
			was, err := p.Claims().Unfocus(ctx)
			if err != nil {
				return err
			}
			return emit(a, answer{"unfocused", was}, func(p *page) { p.line("UNFOCUSED") })
		}),
	}
}
