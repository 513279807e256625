package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/internal/version"
)

const agentInstructions = "At the start of each conversation, run `td usage --new-session` and follow it.\n" +
	"Before you stop, record your work with `td handoff`; when it is committed, submit it with `td review`."

func (a *app) initCommand() *cobra.Command {
	type answer struct {
		Action       string `json:"action"`
		Path         string `json:"path"`
		Created      bool   `json:"created"`
		Instructions string `json:"instructions"`

		Importable []coord.Importable `json:"importable"`
	}
	return &cobra.Command{
		Use: "init", Short: "Make the store that all of this repository's worktrees share",
		RunE: func(cmd *cobra.Command, _ []string) error {
			project, created, err := coord.Init(cmd.Context(), a.options())
			if err != nil {
				return err
			}
			importable := project.Archives().Find()
			return emit(a, answer{"initialized", project.StoreDir(), created, agentInstructions, importable}, func(p *page) {
				if created {
					p.line("INITIALIZED %s", project.StoreDir())
				} else {
					p.line("INITIALIZED %s (already there)", project.StoreDir())
				}
				p.heading("Put these two lines in AGENTS.md or CLAUDE.md:")
				p.indented("  ", agentInstructions)
				p.importable(importable)
			})
		},
	}
}

func (a *app) rebuildCommand() *cobra.Command {
	type answer struct {
		Action       string `json:"action"`
		Transactions int64  `json:"transactions"`
	}
	return &cobra.Command{
		Use: "rebuild-state", Short: "Check every line of the log, and derive the index from it again",
		RunE: a.inProject(func(ctx context.Context, p *coord.Project, _ []string) error {
			n, err := p.RebuildIndex(ctx)
			if err != nil {
				return err
			}
			return emit(a, answer{"rebuilt", n}, func(p *page) { p.line("REBUILT from %s", text.Count(int(n), "transaction")) })
		}),
	}
}

func (a *app) versionCommand() *cobra.Command {
	var short bool
	cmd := &cobra.Command{
		Use: "version", Short: "Print the version",
		RunE: func(*cobra.Command, []string) error {
			v := version.String()
			return emit(a, map[string]string{"name": "tandem", "version": v}, func(p *page) {
				if short {
					p.line("%s", v)
				} else {
					p.line("td version %s (Tandem)", v)
				}
			})
		},
	}
	cmd.Flags().BoolVar(&short, "short", false, "print the version alone")
	tolerate(cmd, "check")
	return cmd
}

func (a *app) completionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "completion bash|zsh|fish|powershell", Short: "Print a shell's completion script, which completes issue ids too",
		Example:   "  source <(td completion bash)",
		ValidArgs: []string{"bash", "zsh", "fish", "powershell"},
		Args:      cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			var script strings.Builder
			switch root := cmd.Root(); args[0] {
			case "bash":
				err = root.GenBashCompletionV2(&script, true)
			case "zsh":
				err = root.GenZshCompletion(&script)
			case "fish":
				err = root.GenFishCompletion(&script, true)
			default:
				err = root.GenPowerShellCompletionWithDesc(&script)
			}
			if err != nil {
				return err
			}
			return emit(a, map[string]string{"shell": args[0], "script": script.String()}, func(p *page) { p.put(plain, script.String()) })
		},
	}
}

func (a *app) completeIssues(cmd *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
	opts := a.options()
	opts.Notify = nil // the notices would be lost on the shell
	var ids []cobra.Completion
	if p, err := coord.Open(opts); err == nil {
		list, _ := p.Issues().List(cmd.Context(), coord.Filter{All: cmd.Name() == "reopen", Deleted: cmd.Name() == "restore"})
		for _, issue := range list.Issues {
			if strings.HasPrefix(string(issue.ID), typed) {
				ids = append(ids, cobra.CompletionWithDesc(string(issue.ID), text.Line(issue.Title)))
			}
		}
	}
	if strings.Contains(cmd.Use, "PATH") {
		return ids, cobra.ShellCompDirectiveDefault
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}
