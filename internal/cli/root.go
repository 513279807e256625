package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tandem/tandem/internal/version"
)

// section is a heading of the help, and the commands under it.
type section struct {
	title    string
	commands []listed
}

// listed is a command that is built only if it may be the one to run: building them
// all takes a tenth of an everyday command's time.
type listed struct {
	name  string
	build func() *cobra.Command
}

func (a *app) sections() []section {
	return []section{
		{"Begin", []listed{
			{"init", a.initCommand},
			{"usage", a.usageCommand},
			{"status", a.statusCommand},
			{"monitor", a.monitorCommand},
			{"whoami", a.whoamiCommand},
			{"session", a.sessionCommand},
		}},
		{"Issues", []listed{
			{"create", a.createCommand},
			{"update", a.updateCommand},
			{"show", a.showCommand},
			{"list", a.listCommand},
			{"close", a.closeCommand},
			{"reopen", a.reopenCommand},
			{"delete", a.deleteCommand},
			{"restore", a.restoreCommand},
			{"deleted", a.deletedCommand},
			{"stale", a.staleCommand},
		}},
		{"Plan and find", []listed{
			{"search", a.searchCommand},
			{"query", a.queryCommand},
			{"board", a.boardCommand},
			{"ready", a.readyCommand},
			{"blocked", a.blockedCommand},
			{"dep", a.depCommand},
			{"depends-on", a.dependsOnCommand},
			{"blocked-by", a.blockedByCommand},
			{"critical-path", a.criticalPathCommand},
			{"epic", a.epicCommand},
			{"task", a.taskCommand},
			{"tree", a.treeCommand},
			{"defer", a.deferCommand},
			{"due", a.dueCommand},
		}},
		{"Work", []listed{
			{"next", a.nextCommand},
			{"start", a.startCommand},
			{"unstart", a.unstartCommand},
			{"focus", a.focusCommand},
			{"unfocus", a.unfocusCommand},
			{"block", a.blockCommand},
			{"unblock", a.unblockCommand},
			{"resume", a.resumeCommand},
			{"link", a.linkCommand},
			{"unlink", a.unlinkCommand},
			{"files", a.filesCommand},
			{"ws", a.workSessionCommand},
			{"undo", a.undoCommand},
			{"last", a.lastCommand},
			{"wait", a.waitCommand},
			{"todo", a.todoCommand},
		}},
		{"Remember why", []listed{
			{"log", a.logCommand},
			{"handoff", a.handoffCommand},
			{"check-handoff", a.checkHandoffCommand},
			{"context", a.contextCommand},
			{"pack", a.packCommand},
			{"why", a.whyCommand},
			{"rejected", a.rejectedCommand},
			{"event", a.eventCommand},
			{"event-correct", a.eventCorrectCommand},
			{"events", a.eventsCommand},
			{"goal", a.goalCommand},
			{"external", a.externalCommand},
			{"reclassify", a.reclassifyCommand},
			{"export-pr", a.exportPRCommand},
			{"comment", a.commentCommand},
			{"comments", a.commentsCommand},
			{"note", a.noteCommand},
			{"redact", a.redactCommand},
		}},
		{"Review and land", []listed{
			{"review", a.reviewCommand},
			{"reviewable", a.reviewableCommand},
			{"in-review", a.inReviewCommand},
			{"diff", a.diffCommand},
			{"approve", a.approveCommand},
			{"reject", a.rejectCommand},
			{"land", a.landCommand},
		}},
		{"Worktrees and locks", []listed{
			{"workspace", a.workspaceCommand},
			{"conflicts", a.conflictsCommand},
			{"lock", a.lockCommand},
			{"unlock", a.unlockCommand},
			{"locks", a.locksCommand},
			{"guard", a.guardCommand},
		}},
		{"Agents", []listed{
			{"mcp", a.mcpCommand},
			{"setup", a.setupCommand},
			{"install-hooks", a.installHooksCommand},
			{"hook", a.hookCommand},
			{"ingest-hook", a.ingestHookCommand},
			{"statusline", a.statuslineCommand},
		}},
		{"Auto-capture", []listed{
			{"suggestions", a.suggestionsCommand},
			{"confirm", a.confirmCommand},
			{"dismiss", a.dismissCommand},
			{"pending", a.pendingCommand},
			{"pending-gc", a.pendingGCCommand},
			{"classify", a.classifyCommand},
			{"backfill", a.backfillCommand},
			{"dream", a.dreamCommand},
		}},
		{"The project", []listed{
			{"config", a.configCommand},
			{"stats", a.statsCommand},
			{"import", a.importCommand},
			{"export", a.exportCommand},
			{"doctor", a.doctorCommand},
			{"rebuild-state", a.rebuildCommand},
			{"migrate-project", a.migrateProjectCommand},
			{"version", a.versionCommand},
			{"completion", a.completionCommand},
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
	root.SetHelpFunc(printHelp)

	flags := root.PersistentFlags()
	flags.BoolVar(&a.json, "json", false, "print one JSON value, errors included")
	flags.StringVarP(&a.workDir, "work-dir", "w", "", "work as if started in this `directory` (or set TD_WORK_DIR)")
	flags.BoolVar(&a.verbose, "verbose", false, "explain each step on stderr")
	flags.Var(a.formatValue(), "format", "")
	hide(flags, "format")

	sections, named := a.sections(), func(l listed) bool { return len(a.Args) > 0 && l.name == a.Args[0] }
	alone := slices.ContainsFunc(sections, func(s section) bool { return slices.ContainsFunc(s.commands, named) })
	for _, s := range sections {
		root.AddGroup(&cobra.Group{ID: s.title, Title: s.title + ":"})
		for _, l := range s.commands {
			if !alone || named(l) {
				cmd := l.build()
				cmd.GroupID = s.title
				root.AddCommand(cmd)
			}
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
