package cli

import "github.com/spf13/cobra"

// section is a heading of td help --all, and the commands under it.
type section struct {
	title    string
	commands []lazyCommand
}

// lazyCommand is a command that has not been built yet. Building every command with its flags takes about two
// milliseconds, so `td show` builds only show.
type lazyCommand struct {
	name  string
	build func() *cobra.Command
}

// sections lists every top-level command.
func (a *app) sections() []section {
	return []section{
		{"Begin", []lazyCommand{
			{"init", a.initCommand},
			{"usage", a.usageCommand},
			{"status", a.statusCommand},
			{"digest", a.digestCommand},
			{"run", a.runCommand},
			{"monitor", a.monitorCommand},
			{"whoami", a.whoamiCommand},
			{"session", a.sessionCommand},
		}},
		{"Issues", []lazyCommand{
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
		{"Plan and find", []lazyCommand{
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
		{"Work", []lazyCommand{
			{"next", a.nextCommand},
			{"start", a.startCommand},
			{"unstart", a.unstartCommand},
			{"focus", a.focusCommand},
			{"unfocus", a.unfocusCommand},
			{"block", a.blockCommand},
			{"unblock", a.unblockCommand},
			{"ask", a.askCommand},
			{"answer", a.answerCommand},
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
		{"Remember why", []lazyCommand{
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
		{"Review and land", []lazyCommand{
			{"review", a.reviewCommand},
			{"check", a.checkCommand},
			{"reviewable", a.reviewableCommand},
			{"in-review", a.inReviewCommand},
			{"diff", a.diffCommand},
			{"approve", a.approveCommand},
			{"reject", a.rejectCommand},
			{"land", a.landCommand},
		}},
		{"Worktrees and locks", []lazyCommand{
			{"workspace", a.workspaceCommand},
			{"conflicts", a.conflictsCommand},
			{"lock", a.lockCommand},
			{"unlock", a.unlockCommand},
			{"locks", a.locksCommand},
			{"guard", a.guardCommand},
		}},
		{"Agents", []lazyCommand{
			{"mcp", a.mcpCommand},
			{"setup", a.setupCommand},
			{"install-hooks", a.installHooksCommand},
			{"hook", a.hookCommand},
			{"ingest-hook", a.ingestHookCommand},
			{"statusline", a.statuslineCommand},
		}},
		{"Auto-capture", []lazyCommand{
			{"suggestions", a.suggestionsCommand},
			{"confirm", a.confirmCommand},
			{"dismiss", a.dismissCommand},
			{"pending", a.pendingCommand},
			{"pending-gc", a.pendingGCCommand},
			{"classify", a.classifyCommand},
			{"backfill", a.backfillCommand},
			{"dream", a.dreamCommand},
		}},
		{"The project", []lazyCommand{
			{"config", a.configCommand},
			{"team", a.teamCommand},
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
