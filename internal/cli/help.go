package cli

import (
	"fmt"

	"github.com/spf13/cobra"
)

func (a *app) helpCommand() *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use:   "help [COMMAND]",
		Short: "Explain a command",
		RunE: func(cmd *cobra.Command, args []string) error {
			topic, rest, _ := cmd.Root().Find(args)
			if len(rest) > 0 {
				return unknownCommand(topic, rest[0])
			}
			topic.InitDefaultHelpFlag()
			if a.wantsJSON() {
				return a.emitJSON(map[string]string{
					"command": topic.CommandPath(), "summary": topic.Short, "usage": topic.UsageString(),
				})
			}
			if all {
				topic.SetHelpFunc(fullHelp())
			}
			return topic.Help()
		},
	}
	cmd.Flags().BoolVarP(&all, "all", "a", false, "list every command, and not only the main ones")
	return cmd
}

// mainCommands names the commands of the main job, in the order in which an issue meets them.
// With the lines around them, they fill a screen of 24 lines.
func mainCommands() []string {
	return []string{
		"init", "setup", "usage",
		"create", "list", "show",
		"workspace", "next", "start", "context", "lock", "log", "handoff",
		"review", "reviewable", "diff", "approve", "reject", "land",
		"run", "monitor",
	}
}

// printHelp gives td itself a help of one screen, and every other command its full help.
func printHelp(cmd *cobra.Command, args []string) {
	if cmd.HasParent() {
		fullHelp()(cmd, args)
		return
	}
	summaries := map[string]string{}
	for _, sub := range cmd.Commands() {
		summaries[sub.Name()] = sub.Short
	}
	out := cmd.OutOrStdout()
	fmt.Fprint(out, "Tandem lets many coding agents work on one git repository. The main commands:\n")
	for _, name := range mainCommands() {
		fmt.Fprintf(out, "  %-12s%s\n", name, summaries[name])
	}
	fmt.Fprint(out, "\nFor a command's flags: td help COMMAND. For every command: td help --all\n")
}

// fullHelp returns cobra's own help, which lists every subcommand and flag.
func fullHelp() func(*cobra.Command, []string) { return new(cobra.Command).HelpFunc() }
