package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/internal/version"
)

// Tree returns the commands, for the tools that document them.
func Tree() *cobra.Command { return (&app{}).root() }

// root builds the td command, with the global flags and the commands under it.
func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "td",
		Short: "Let many coding agents work on one git repository at once",
		Long: "Tandem lets many coding agents work on one git repository at once: exclusive claims,\n" +
			"handoffs, a journal of why, file locks, and review that the implementer cannot do.\n\n" +
			"Begin with `td init`. An agent begins each conversation with `td usage --new-session`.",
		Version:           version.String(),
		SilenceErrors:     true,
		SilenceUsage:      true,
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
	}
	root.SetIn(a.Stdin)
	root.SetOut(a.Stdout)
	root.SetErr(a.Stderr)
	root.SetFlagErrorFunc(flagError)
	root.SetHelpCommand(a.helpCommand())
	root.SetHelpFunc(printHelp)

	flags := root.PersistentFlags()
	flags.BoolVar(&a.json, "json", false, "print one JSON value, errors included")
	flags.StringVarP(&a.workDir, "work-dir", "w", "", "work as if started in this `directory` (or set TD_WORK_DIR)")
	flags.BoolVar(&a.verbose, "verbose", false, "explain each step on stderr")
	flags.Var(a.formatValue(), "format", "")
	hideFlags(flags, "format")

	a.addCommands(root)
	root.SetHelpCommandGroupID("The project")
	a.applyDefaults(root)
	return root
}

// addCommands builds the command that td's first argument names. For anything else, such as help, an alias or
// a misspelling, it builds them all.
func (a *app) addCommands(root *cobra.Command) {
	sections := a.sections()
	isNamed := func(l lazyCommand) bool { return l.name == firstArg(a.Args) }
	oneIsNamed := slices.ContainsFunc(sections, func(s section) bool {
		return slices.ContainsFunc(s.commands, isNamed)
	})
	for _, s := range sections {
		root.AddGroup(&cobra.Group{ID: s.title, Title: s.title + ":"})
		for _, l := range s.commands {
			if oneIsNamed && !isNamed(l) {
				continue
			}
			cmd := l.build()
			cmd.GroupID = s.title
			root.AddCommand(cmd)
		}
	}
}

// applyDefaults fills in what a command, and each command under it, leaves unsaid: it takes no arguments,
// and an ID in its usage line is completed with issue ids. It also makes the command set a.running.
func (a *app) applyDefaults(cmd *cobra.Command) {
	if cmd.RunE == nil {
		// Left to itself, cobra answers an unknown subcommand with help and success.
		cmd.Args = cobra.ArbitraryArgs
		cmd.RunE = a.runGroup
	}
	if cmd.Args == nil {
		cmd.Args = cobra.NoArgs
	}
	if cmd.ValidArgsFunction == nil && strings.Contains(cmd.Use, "ID") {
		cmd.ValidArgsFunction = a.completeIssues
	}
	run := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		a.running = true
		return run(cmd, args)
	}
	for _, sub := range cmd.Commands() {
		a.applyDefaults(sub)
	}
}

// runGroup runs when a group, such as td board, is given no subcommand that it knows. Only a bare td prints the
// help.
func (a *app) runGroup(cmd *cobra.Command, args []string) error {
	switch {
	case len(args) > 0:
		return unknownCommand(cmd, args[0])
	case cmd.HasParent() || a.wantsJSON():
		return usageError(cmd, "%s needs a subcommand", cmd.CommandPath())
	default:
		return cmd.Help()
	}
}

// group makes a command, such as td board, that does nothing but hold subcommands.
func group(use, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{
		Use:   use,
		Short: short,
	}
	cmd.AddCommand(commands...)
	return cmd
}
