package agent

import (
	"path/filepath"
	"slices"

	"github.com/tandem/tandem/session"
)

func copilot() Agent {
	editTools := []string{"Edit", "Write", "edit", "create", "str_replace_editor", "apply_patch"}
	return Agent{
		Kind:  session.Copilot,
		Title: "Copilot CLI",
		Wire:  wireCopilot,
		Signs: Signs{
			Programs:     []string{"copilot"},
			Markers:      []string{"COPILOT_CLI"},
			Conversation: "COPILOT_AGENT_SESSION_ID",

			SubAgentsAnonymous: true,
		},
		Client: Client{Names: []string{"copilot-cli", "github-copilot-developer"}},
		Dialect: Dialect{
			Answers:      DoubleAnswers,
			RunsHooksOf:  session.ClaudeCode,
			OwnMember:    "timestamp",
			ParentMember: "parent_agent_id",
			Transcript:   EventTranscript,

			SilentAfterCompaction: true,

			Unnamed: []UnnamedEvent{
				{Member: "toolResult", Name: "PostToolUse"},
				{Member: "error"},
				{Member: "toolName", Name: "PreToolUse"},
				{Member: "source", Name: "SessionStart"},
				{Member: "reason", Name: "SessionEnd"},
				{Member: "trigger", Name: "PreCompact"},
				{Member: "stopReason", Name: "Stop"},
				{Member: "prompt", Name: "UserPromptSubmit"},
			},
		},
		// Copilot has two spellings of each event. Only the capitalised one puts the event's name in the payload.
		Events: []Event{
			{Moment: SessionStart, Name: "SessionStart"},
			{Moment: BeforeEdit, Name: "PreToolUse", Tools: editTools},
			{Moment: AfterEdit, Name: "PostToolUse", Tools: editTools},
			{Moment: BeforeCompact, Name: "PreCompact"},
			{Moment: SessionEnd, Name: "SessionEnd"},
			{Moment: Prompt, Name: "UserPromptSubmit"},
			{Moment: Reply, Name: "Stop"},
			{Moment: ToolResult, Name: "PostToolUse", Tools: []string{"Bash", "bash"}, Extra: true},
		},
	}
}

func wireCopilot(loc Location) Wiring {
	userDir := loc.UserDir("COPILOT_HOME", ".copilot")
	dir := loc.pick(".github", userDir)
	wiring := Wiring{
		Dir: loc.pick(filepath.Join(".github", "copilot"), userDir),
		Hooks: HookFile{
			Path: filepath.Join(dir, "hooks", "tandem.json"), Flat: true, TimeoutKey: "timeoutSec", FailOpen: true,
		},
		Server: Server{
			Path:    loc.pick(filepath.Join(".github", "mcp.json"), filepath.Join(userDir, "mcp-config.json")),
			Section: "mcpServers",
			Members: slices.Concat(
				[]Member{{Key: "type", Value: `"local"`}},
				serverCommand(session.Copilot),
				[]Member{{Key: "tools", Value: `["*"]`}},
			),
		},
		Instructions: Instructions{Path: filepath.Join(dir, "copilot-instructions.md")},
		Rights:       copilotRights(loc, userDir),
	}
	if !loc.ForUser {
		wiring.Trust = []string{
			"Start `copilot` here once and trust the folder for future sessions, or pass --trust-folder. " +
				"Until then it runs silently without the hooks and the MCP server, even under --allow-all-tools.",
		}
	}
	return wiring
}

// copilotRights allows no td command in the shell. Copilot knows the subcommands of git and gh only, so
// it could allow td only as a whole, and with it any command at all. The MCP tools do the same job.
func copilotRights(loc Location, userDir string) Rights {
	rights := Rights{Notes: []string{
		"Its MCP tools are allowed, but td in the shell is not: it can allow only all of td, which can run any " +
			"command. To accept that, start it with --allow-tool='shell(td:*)'.",
	}}
	if loc.ForUser {
		rights.Notes = append(rights.Notes, "It keeps permissions by repository, so repeat this command in each project.")
		if !loc.Exists(loc.Store) {
			return rights
		}
	}

	commands := func(prefixes ...string) string {
		return `{"kind":"commands","commandIdentifiers":` + jsonOf(prefixes) + `}`
	}
	// The approvals of the main worktree hold in every other.
	approvals := listed([]string{"locations", filepath.Dir(loc.Store), "tool_approvals"},
		commands(signature),
		commands("git add", "git commit"),
		`{"kind":"write"}`,
		`{"kind":"mcp","serverName":"tandem","toolName":null}`,
	)
	rights.Grants = []Grant{{filepath.Join(userDir, "permissions-config.json"), approvals}}
	return rights
}
