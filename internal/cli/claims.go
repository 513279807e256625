package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

func (a *app) startCommand() *cobra.Command {
	var req coord.Start
	cmd := a.moveCommand("start [ID...]", "Claim issues, so that nobody else can take them", &req.Move,
		func(ctx context.Context, project *coord.Project) ([]coord.Result, error) {
			return project.Claims().Start(ctx, req)
		})
	cmd.Aliases = []string{"begin"}
	cmd.Flags().BoolVar(&req.Unblock, "force", false, "start it even though it is blocked")
	takeFlag(cmd, &req.Move)
	return cmd
}

func (a *app) unstartCommand() *cobra.Command {
	var sweep coord.Sweep
	var idle *time.Duration
	cmd := a.moveCommand("unstart [ID...]", "Give up your claim on issues", &sweep.Move,
		func(ctx context.Context, project *coord.Project) ([]coord.Result, error) {
			if idle == nil && sweep.Session == "" {
				return project.Claims().Unstart(ctx, sweep.Move)
			}
			if countTrue(len(sweep.Issues) > 0, sweep.Session != "", idle != nil) > 1 {
				return nil, fault.New(fault.Usage, "give only one of ids, --session and --stale")
			}
			if idle != nil {
				sweep.Idle = *idle
			}
			return project.Claims().Release(ctx, sweep)
		})
	cmd.Aliases = []string{"stop"}
	cmd.Flags().Var(parsed(&sweep.Session, "session", verbatim[session.ID]), "session",
		"release every issue that this session has in progress")
	cmd.Flags().Var(optional(&idle, "duration", text.ParseDuration), "stale",
		"release every issue that stale sessions have left for this long")
	takeFlag(cmd, &sweep.Move)
	ignoreFlags(cmd, "force")
	return cmd
}

func (a *app) blockCommand() *cobra.Command {
	var move coord.Move
	return a.moveCommand("block [ID...]", "Mark issues as blocked", &move,
		func(ctx context.Context, project *coord.Project) ([]coord.Result, error) {
			return project.Claims().Block(ctx, move)
		})
}

func (a *app) unblockCommand() *cobra.Command {
	var move coord.Move
	return a.moveCommand("unblock [ID...]", "Let blocked issues go on", &move,
		func(ctx context.Context, project *coord.Project) ([]coord.Result, error) {
			return project.Claims().Unblock(ctx, move)
		})
}

func (a *app) focusCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "focus ID",
		Short: "Choose the issue that commands mean when they name none",
		Args:  cobra.ExactArgs(1),
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
			return a.emitResult(project.Claims().Focus(ctx, args[0]))
		}),
	}
}

func (a *app) unfocusCommand() *cobra.Command {
	type answer struct {
		Action   string  `json:"action"`
		Previous todo.ID `json:"previous_issue"`
	}
	return &cobra.Command{
		Use:   "unfocus",
		Short: "Clear the focus",
		RunE: a.inProject(func(ctx context.Context, project *coord.Project, _ []string) error {
			was, err := project.Claims().Unfocus(ctx)
			if err != nil {
				return err
			}
			return emit(a, answer{"unfocused", was}, func(p *page) { p.line("UNFOCUSED") })
		}),
	}
}
