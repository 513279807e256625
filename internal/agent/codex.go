package agent

import (
	"path/filepath"
	"time"

	"github.com/tandem/tandem/session"
)

func codex() Agent {
	return Agent{
		Kind:   session.Codex,
		Title:  "Codex",
		Wire:   wireCodex,
		Launch: launchCodex,
		Signs: Signs{
			Programs:     []string{"codex"},
			Markers:      []string{"CODEX_SANDBOX", "CODEX_CI"},
			Conversation: "CODEX_THREAD_ID",
			Root:         "CODEX_SESSION_ID",

			SandboxProgram: "codex-linux-sandbox",
			ForkFlag:       "fork",
			ResumeFlags:    []string{"fork"},
			ServerFlag:     "--managed-daemon",
			DirFlags:       []string{"--cd", "-C"},
			NotTerminal:    []string{"exec", "e", "review", "app-server", "--no-daemon"},
		},
		Client: Client{
			Names: []string{"codex", "codex-mcp-client"},
			// Codex keeps its ids out of a server's environment, and sends them with each call.
			Conversation: []string{"sessionId", "x-codex-turn-metadata.session_id", "threadId"},
			Thread:       "threadId",
			ForkedFrom:   "x-codex-turn-metadata.forked_from_thread_id",
		},
		Dialect: Dialect{ForkParent: "payload.forked_from_id"},
		Events: []Event{
			{Moment: SessionStart, Name: "SessionStart"},
			{Moment: BeforeEdit, Name: "PreToolUse", Tools: []string{"apply_patch", "Edit", "Write"}},
			{Moment: BeforeCompact, Name: "PreCompact"},
			{Moment: SessionEnd, Name: "SessionEnd", Limit: 3 * time.Second},
			{Moment: Prompt, Name: "UserPromptSubmit"},
			{Moment: Reply, Name: "Stop"},
			{Moment: ToolResult, Name: "PostToolUse", Tools: []string{"Bash"}},
		},
	}
}

func wireCodex(loc Location) Wiring {
	userDir := loc.UserDir("CODEX_HOME", ".codex")
	dir := loc.pick(".codex", userDir)
	instructionsDir := loc.pick("", userDir)
	wiring := Wiring{
		Dir:   dir,
		Hooks: HookFile{Path: filepath.Join(dir, "hooks.json")},
		Server: Server{
			Path:    filepath.Join(dir, "config.toml"),
			Section: "mcp_servers",
			// Codex hides its environment from a server, but for the variables that are named.
			Members: append(serverCommand(session.Codex), Member{Key: "env_vars", Value: `["TD_SESSION_ID"]`}),
		},
		Instructions: Instructions{
			Path: loc.existingOr(
				filepath.Join(instructionsDir, "AGENTS.override.md"), filepath.Join(instructionsDir, "AGENTS.md")),
		},
		Rights: Rights{
			Files:  []RuleFile{{filepath.Join(dir, "rules", "tandem.rules"), codexRules()}},
			Server: []Member{{Key: "default_tools_approval_mode", Value: `"approve"`}},
			Notes:  []string{"The allowed commands, and the git hooks that a commit runs, run outside its sandbox."},
		},
	}
	wiring.Trust = []string{
		"Start `codex` here once. Trust the folder, and then the hooks (later: /hooks), and again whenever they " +
			"change. Until then it skips them silently, also under `codex exec --trust`.",
	}
	return wiring
}

// codexRules lets the job's commands run outside the sandbox. A fixed list of writable directories
// would not do: each workspace has a git directory of its own, and the main worktree needs all of .git.
func codexRules() string {
	rule := func(program string, commands []string) string {
		return "prefix_rule(\n    pattern = [" + jsonOf(program) + ", [\n" + quotedLines("        ", commands) +
			"    ]],\n    decision = \"allow\",\n)\n"
	}
	return rule("td", JobCommands()) + rule("git", commitCommands())
}
