package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/internal/agent/launch"
	"github.com/tandem/tandem/internal/text"
)

func (a *app) workspaceCommand() *cobra.Command {
	cmd := group("workspace", "Give each agent a git worktree of its own",
		a.workspaceNewCommand(), a.workspaceListCommand(), a.workspacePathCommand(), a.workspaceLinkCommand(),
		a.workspaceUnlinkCommand(), a.workspaceRemoveCommand(), a.workspacePruneCommand())
	cmd.Aliases = []string{"worktree"}
	return cmd
}

func (a *app) workspaceNewCommand() *cobra.Command {
	req := coord.NewWorkspace{Output: a.Stderr}
	cmd := &cobra.Command{
		Use: "new [NAME] [-- COMMAND...]", Short: "Make a branch and a worktree beside the repository", Args: cobra.ArbitraryArgs,
		Aliases: []string{"add", "create"},
		Example: "  td workspace new parser --issue td-a1b2c3\n  td workspace new --next -- claude",
	}
	cmd.RunE = a.inProject(func(ctx context.Context, p *coord.Project, args []string) error {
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
		req.Name = strings.Join(args, "")
		made, err := p.Workspaces().New(ctx, req)
		if err != nil {
			return err
		}
		err = emit(a, made, func(p *page) { p.madeWorkspace(made) })
		if err != nil || len(command) == 0 {
			return err
		}
		return a.startIn(p, made, command)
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

// startIn runs a command in a workspace, and makes td end as the command does.
func (a *app) startIn(p *coord.Project, made coord.CreatedWorkspace, command []string) error {
	tie, endSessions := p.Sessions().Tie()
	defer endSessions()
	req := launch.Request{
		Command: agent.Command{Args: command, Env: append(p.Workspaces().Env(made.Path, made.Issue), tie)},
		Dir:     made.Path,
		Store:   p.StoreDir(),
		Stdin:   a.Stdin,
		Stdout:  a.Stdout,
		Stderr:  a.Stderr,
	}
	if a.wantsJSON() {
		req.Stdout = a.Stderr // Stdout has had its one JSON value.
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

func (a *app) workspaceListCommand() *cobra.Command {
	return &cobra.Command{
		Use: "list", Short: "List every worktree, with its issues, agents and changes", Aliases: []string{"ls"},
		RunE: a.inProject(func(ctx context.Context, p *coord.Project, _ []string) error {
			infos, err := p.Workspaces().List(ctx)
			if err != nil {
				return err
			}
			return emit(a, infos, func(p *page) { p.workspaces(infos) })
		}),
	}
}

// workspaces is a table or, in a terminal too narrow for one, a few lines for each.
func (p *page) workspaces(infos []coord.WorkspaceInfo) {
	rows := make([][]cell, len(infos))
	for i, info := range infos {
		rows[i] = workspaceRow(info)
	}
	if p.fits(rows) {
		p.table("", rows)
		return
	}
	for _, row := range rows {
		mark, name, issues, agents, changes, path := row[0], row[1], row[2], row[3], row[4], row[5]
		p.put(mark.tone, fmt.Sprintf("%-2s", mark.text))
		p.out.WriteString(strings.TrimLeft(p.tableLines("  ", [][]cell{{name, changes}})[0], " "))
		if work := slices.DeleteFunc([]cell{issues, agents}, func(c cell) bool { return c.text == "" }); len(work) > 0 {
			p.table("    ", [][]cell{work})
		}
		p.toned(path.tone, "    %s", path.text)
	}
}

func workspaceRow(w coord.WorkspaceInfo) []cell {
	mark := cell{}
	if w.Current {
		mark = cell{"*", green}
	}
	var issues []string
	for _, issue := range w.Issues {
		state := string(issue.Status)
		if issue.Approved() {
			state = "to land"
		}
		issues = append(issues, string(issue.ID)+" "+state)
	}
	return []cell{mark, {w.Name, bold}, {strings.Join(issues, ", "), blue}, agentsCell(w), changesCell(w), {w.Path, faint}}
}

func agentsCell(w coord.WorkspaceInfo) cell {
	var agents []string
	for _, s := range w.Sessions {
		if s.Stale != w.Alive { // the stale are shown only where nobody is left
			agents = append(agents, strings.TrimSpace(string(s.Agent)+" "+s.Name))
		}
	}
	if len(agents) > 0 && !w.Alive {
		return cell{agents[0] + " (gone)", faint}
	}
	return cell{strings.Join(agents, ", "), green}
}

func changesCell(w coord.WorkspaceInfo) cell {
	if w.Missing {
		return cell{"missing", red}
	}
	var parts []string
	for _, count := range []struct {
		n    int
		what string
	}{{w.Ahead, "ahead"}, {w.Behind, "behind"}, {len(w.Dirty), "dirty"}, {len(w.Locks), "locked"}} {
		if count.n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", count.n, count.what))
		}
	}
	return cell{strings.Join(parts, ", "), yellow}
}

func (a *app) workspacePathCommand() *cobra.Command {
	type answer struct {
		Path string `json:"path"`
	}
	return &cobra.Command{
		Use: "path NAME|ID", Short: "Print where a workspace, or an issue's code, is", Args: cobra.ExactArgs(1),
		Example: `  cd "$(td workspace path td-a1b2c3)"`,
		RunE: a.inProject(func(ctx context.Context, p *coord.Project, args []string) error {
			path, err := p.Workspaces().Path(ctx, args[0])
			if err != nil {
				return err
			}
			return emit(a, answer{path}, func(p *page) { p.line("%s", path) })
		}),
	}
}

func (a *app) workspaceLinkCommand() *cobra.Command {
	return &cobra.Command{
		Use: "link ID [NAME]", Short: "Reserve an issue for a worktree, by default this one", Args: cobra.RangeArgs(1, 2),
		RunE: a.inProject(func(ctx context.Context, p *coord.Project, args []string) error {
			result, err := p.Workspaces().Link(ctx, args[0], strings.Join(args[1:], ""))
			if err != nil {
				return err
			}
			return emit(a, result, func(p *page) { p.line("LINKED %s to %s", result.ID, result.Worktree) })
		}),
	}
}

func (a *app) workspaceUnlinkCommand() *cobra.Command {
	return &cobra.Command{
		Use: "unlink ID", Short: "Free an issue from its workspace", Args: cobra.ExactArgs(1),
		RunE: a.inProject(func(ctx context.Context, p *coord.Project, args []string) error {
			result, err := p.Workspaces().Unlink(ctx, args[0])
			if err != nil {
				return err
			}
			return emit(a, result, func(p *page) { p.line("UNLINKED %s", result.ID) })
		}),
	}
}

func (a *app) workspaceRemoveCommand() *cobra.Command {
	var force bool
	cmd := &cobra.Command{
		Use: "rm NAME|ID", Short: "Remove a workspace, unless work would be lost", Args: cobra.ExactArgs(1),
		Aliases: []string{"remove", "delete"},
		RunE: a.inProject(func(ctx context.Context, p *coord.Project, args []string) error {
			removal, err := p.Workspaces().Remove(ctx, args[0], force)
			if err != nil {
				return err
			}
			return emit(a, removal, func(p *page) { p.removal(removal) })
		}),
	}
	cmd.Flags().BoolVarP(&force, "force", "f", false, "remove it whatever it holds; an unmerged branch is still kept")
	return cmd
}

func (a *app) workspacePruneCommand() *cobra.Command {
	var dryRun bool
	cmd := &cobra.Command{
		Use: "prune", Short: "Remove the workspaces whose work is finished",
		RunE: a.inProject(func(ctx context.Context, p *coord.Project, _ []string) error {
			removals, err := p.Workspaces().Prune(ctx, dryRun)
			if err != nil {
				return err
			}
			return emit(a, removals, func(p *page) {
				for _, removal := range removals {
					p.removal(removal)
				}
				if len(removals) == 0 {
					p.line("No workspace to prune")
				}
			})
		}),
	}
	cmd.Flags().BoolVarP(&dryRun, "dry-run", "n", false, "only say what would be removed")
	return cmd
}

func (p *page) removal(r coord.Removal) {
	switch {
	case r.Kept != nil:
		p.toned(yellow, "KEPT %s: %s", r.Name, r.Kept.Message)
		if r.Kept.Hint != "" {
			p.toned(faint, "  %s", r.Kept.Hint)
		}
	case !r.Removed:
		p.line("WOULD REMOVE %s (%s)", r.Name, r.Path)
	case r.BranchDeleted:
		p.line("REMOVED %s and its branch", r.Name)
	case r.Branch != "":
		p.line("REMOVED %s; branch %s is kept", r.Name, r.Branch)
	default:
		p.line("REMOVED %s", r.Name)
	}
}
