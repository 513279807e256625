package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/internal/version"
)

// section is a heading of the help, and the commands under it.
type section struct {
	title    string
	commands []*cobra.Command
}

func (a *app) sections() []section {
	return []section{
		{"Begin", []*cobra.Command{
			a.initCommand(),
			a.usageCommand(),
			a.statusCommand(),
			a.monitorCommand(),
			a.whoamiCommand(),
			a.sessionCommand(),
		}},
		{"Issues", []*cobra.Command{
			a.createCommand(),
			a.updateCommand(),
			a.showCommand(),
			a.listCommand(),
			a.closeCommand(),
			a.reopenCommand(),
			a.deleteCommand(),
			a.restoreCommand(),
			a.deletedCommand(),
			a.staleCommand(),
		}},
		{"Plan and find", []*cobra.Command{
			a.searchCommand(),
			a.queryCommand(),
			a.boardCommand(),
			a.readyCommand(),
			a.blockedCommand(),
			a.depCommand(),
			a.dependsOnCommand(),
			a.blockedByCommand(),
			a.criticalPathCommand(),
			a.epicCommand(),
			a.taskCommand(),
			a.treeCommand(),
			a.deferCommand(),
			a.dueCommand(),
		}},
		{"Work", []*cobra.Command{
			a.nextCommand(),
			a.startCommand(),
			a.unstartCommand(),
			a.focusCommand(),
			a.unfocusCommand(),
			a.blockCommand(),
			a.unblockCommand(),
			a.resumeCommand(),
			a.linkCommand(),
			a.unlinkCommand(),
			a.filesCommand(),
			a.workSessionCommand(),
			a.undoCommand(),
			a.lastCommand(),
			a.waitCommand(),
			a.todoCommand(),
		}},
		{"Remember why", []*cobra.Command{
			a.logCommand(),
			a.handoffCommand(),
			a.checkHandoffCommand(),
			a.contextCommand(),
			a.packCommand(),
			a.whyCommand(),
			a.rejectedCommand(),
			a.eventCommand(),
			a.eventCorrectCommand(),
			a.eventsCommand(),
			a.goalCommand(),
			a.externalCommand(),
			a.reclassifyCommand(),
			a.exportPRCommand(),
			a.commentCommand(),
			a.commentsCommand(),
			a.noteCommand(),
			a.redactCommand(),
		}},
		{"Review and land", []*cobra.Command{
			a.reviewCommand(),
			a.reviewableCommand(),
			a.inReviewCommand(),
			a.diffCommand(),
			a.approveCommand(),
			a.rejectCommand(),
			a.landCommand(),
		}},
		{"Worktrees and locks", []*cobra.Command{
			a.workspaceCommand(),
			a.conflictsCommand(),
			a.lockCommand(),
			a.unlockCommand(),
			a.locksCommand(),
			a.guardCommand(),
		}},
		{"Agents", []*cobra.Command{
			a.mcpCommand(),
			a.setupCommand(),
			a.installHooksCommand(),
			a.hookCommand(),
			a.ingestHookCommand(),
			a.statuslineCommand(),
		}},
		{"Auto-capture", []*cobra.Command{
			a.suggestionsCommand(),
			a.confirmCommand(),
			a.dismissCommand(),
			a.pendingCommand(),
			a.pendingGCCommand(),
			a.classifyCommand(),
			a.backfillCommand(),
			a.dreamCommand(),
		}},
		{"The project", []*cobra.Command{
			a.configCommand(),
			a.statsCommand(),
			a.importCommand(),
			a.exportCommand(),
			a.doctorCommand(),
			a.rebuildCommand(),
			a.migrateProjectCommand(),
			a.versionCommand(),
			a.completionCommand(),
		}},
	}
}

// Tree returns the commands, for the tools that document them.
func Tree() *cobra.Command { return (&app{}).root() }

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

	flags := root.PersistentFlags()
	flags.BoolVar(&a.json, "json", false, "print one JSON value, errors included")
	flags.StringVarP(&a.workDir, "work-dir", "w", "", "work as if started in this `directory` (or set TD_WORK_DIR)")
	flags.BoolVar(&a.verbose, "verbose", false, "explain each step on stderr")
	flags.Var(a.formatValue(), "format", "")
	hide(flags, "format")

	for _, s := range a.sections() {
		root.AddGroup(&cobra.Group{ID: s.title, Title: s.title + ":"})
		for _, cmd := range s.commands {
			cmd.GroupID = s.title
			root.AddCommand(cmd)
		}
	}
	root.SetHelpCommandGroupID("The project")
	a.prepare(root)
	return root
}

// prepare gives every command what none should have to ask for.
func (a *app) prepare(cmd *cobra.Command) {
	if cmd.RunE == nil {
		// Left to itself, cobra answers an unknown subcommand with help and success.
		cmd.Args, cmd.RunE = cobra.ArbitraryArgs, a.runGroup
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
		a.prepare(sub)
	}
}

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

// group makes a command that only holds others.
func group(use, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short}
	cmd.AddCommand(commands...)
	return cmd
}

func (a *app) helpCommand() *cobra.Command {
	return &cobra.Command{
		Use: "help [COMMAND]", Short: "Explain a command",
		RunE: func(cmd *cobra.Command, args []string) error {
			topic, rest, _ := cmd.Root().Find(args)
			if len(rest) > 0 {
				return unknownCommand(topic, rest[0])
			}
			topic.InitDefaultHelpFlag()
			if a.wantsJSON() {
				return a.emitJSON(map[string]string{"command": topic.CommandPath(), "summary": topic.Short, "usage": topic.UsageString()})
			}
			return topic.Help()
		},
	}
}
