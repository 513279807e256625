package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/text"
)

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
