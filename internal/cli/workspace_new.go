package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/internal/agent/launch"
	"github.com/tandem/tandem/internal/text"
)

func (a *app) workspaceNewCommand() *cobra.Command {
	req := coord.NewWorkspace{Output: a.Stderr}
	cmd := &cobra.Command{
		Use:     "new [NAME] [-- COMMAND...]",
		Short:   "Make a branch and a worktree beside the repository",
		Args:    cobra.ArbitraryArgs,
		Aliases: []string{"add", "create"},
		Example: "  td workspace new parser --issue td-a1b2c3\n  td workspace new --next -- claude",
	}
	cmd.RunE = a.inProject(func(ctx context.Context, project *coord.Project, args []string) error {
		var command []string
		if dash := cmd.ArgsLenAtDash(); dash >= 0 {
			args, command = args[:dash], args[dash:]
		}
		if len(args) > 1 {
			return usageError(cmd, "a workspace has one name; a command to start goes after --")
		}
		if len(command) > 0 {
			if err := launch.Check(command[0]); err != nil {
				return err
			}
		}
		req.Name = firstArg(args)
		made, err := project.Workspaces().New(ctx, req)
		if err != nil {
			return err
		}
		err = emit(a, made, func(p *page) { p.madeWorkspace(made) })
		if err != nil || len(command) == 0 {
			return err
		}
		return a.startIn(project, made, command)
	})
	cmd.Flags().StringVar(&req.Issue, "issue", "", "reserve this `issue` for whoever works there")
	cmd.Flags().BoolVar(&req.Next, "next", false, "reserve the next ready issue for it")
	cmd.Flags().StringVar(&req.Base, "base", "", "start from this `ref` and, if it is a branch, land on it")
	return cmd
}

func (p *page) madeWorkspace(made coord.CreatedWorkspace) {
	line := "CREATED workspace " + made.Name
	if made.Issue != "" {
		line += " for " + string(made.Issue)
	}
	if made.Repeated {
		line += " (already there)"
	}
	p.line("%s", line)
	p.line("  path:   %s", made.Path)
	p.line("  branch: %s, to land on %s", made.Branch, made.Base)
	if len(made.Copied) > 0 {
		p.line("  copied: %s", text.Clip(strings.Join(made.Copied, ", "), 200))
	}
}

// startIn runs a command, usually an agent, in a workspace, and makes td exit with the command's status. Once the
// command has ended, the sessions that it started count as stale.
func (a *app) startIn(project *coord.Project, made coord.CreatedWorkspace, command []string) error {
	tie, endSessions := project.Sessions().Tie()
	defer endSessions()
	req := launch.Request{
		Command: agent.Command{Args: command, Env: append(project.Workspaces().Env(made.Path, made.Issue), tie)},
		Dir:     made.Path,
		Store:   project.StoreDir(),
		Stdin:   a.Stdin,
		Stdout:  a.Stdout,
		Stderr:  a.Stderr,
	}
	if a.wantsJSON() {
		req.Stdout = a.Stderr // With --json, stdout carries td's one JSON value and nothing else.
	}
	status, err := launch.Run(req)
	if err != nil {
		a.warn("the workspace is ready, but the command did not start: " + err.Error())
		return exitStatus(1)
	}
	if status != 0 {
		return exitStatus(status)
	}
	return nil
}
