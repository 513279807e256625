package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/text"
)

func (a *app) completionCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "completion bash|zsh|fish|powershell",
		Short:     "Print a shell's completion script, which completes issue ids too",
		Example:   "  source <(td completion bash)",
		ValidArgs: []string{"bash", "zsh", "fish", "powershell"},
		Args:      cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			var script strings.Builder
			root := cmd.Root()
			switch args[0] {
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
			answer := map[string]string{"shell": args[0], "script": script.String()}
			return emit(a, answer, func(p *page) { p.put(plain, script.String()) })
		},
	}
}

// completeIssues offers the shell the issue ids that start with what was typed.
func (a *app) completeIssues(cmd *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	// reopen takes closed issues, and restore takes deleted ones.
	filter := coord.Filter{All: cmd.Name() == "reopen", Deleted: cmd.Name() == "restore"}
	ids := a.idsStartingWith(cmd.Context(), typed, filter)
	if strings.Contains(cmd.Use, "PATH") {
		return ids, cobra.ShellCompDirectiveDefault
	}
	return ids, cobra.ShellCompDirectiveNoFileComp
}

// idsStartingWith lists ids with their titles. On an error it lists none, since completion cannot show errors.
func (a *app) idsStartingWith(ctx context.Context, prefix string, filter coord.Filter) []cobra.Completion {
	opts := a.options()
	opts.Notify = nil // A notice is given only once, and the shell would throw it away.
	project, err := coord.Open(opts)
	if err != nil {
		return nil
	}
	list, _ := project.Issues().List(ctx, filter)
	var ids []cobra.Completion
	for _, issue := range list.Issues {
		if strings.HasPrefix(string(issue.ID), prefix) {
			ids = append(ids, cobra.CompletionWithDesc(string(issue.ID), text.Line(issue.Title)))
		}
	}
	return ids
}
