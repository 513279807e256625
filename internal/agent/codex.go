package agent

import (
	"fmt"
	"path/filepath"
	"time"

	"github.com/tidwall/gjson"

	"github.com/tandem/tandem/session"
)

func codex() Agent {
	return Agent{
		Kind:   session.Codex,
		Title:  "Codex",
		Wire:   wireCodex,
		Launch: launchCodex,
		Headless: Headless{
			Invoke:  invokeCodex,
			Read:    readCodex,
			Keys:    []string{"CODEX_API_KEY", "OPENAI_API_KEY"},
			Nesting: []string{"CODEX_SANDBOX_NETWORK_DISABLED"},
		},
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

// invokeCodex leaves it to the sandbox to confine commands, the check among them. It does not pass --trust,
// which Codex would save.
func invokeCodex(job Job) (Invocation, error) {
	server := fmt.Sprintf(`command=%s,args=%s,env_vars=%s,required=true,default_tools_approval_mode="approve"`,
		jsonOf(job.Machine.TD), jsonOf(job.serverArgs()), jsonOf(append([]string{}, job.serverVariables()...)))
	args := job.withModel("exec", "--json", "-c", `approval_policy="never"`)
	if job.Reviewer {
		server += ",enabled_tools=" + jsonOf(reviewTools())
		// Trust in the main worktree would otherwise reach the checkout.
		distrust := fmt.Sprintf(`projects={%s={trust_level="untrusted"}}`, jsonOf(job.Dir))
		args = append(args, "--sandbox", "read-only", "-c", distrust)
	} else {
		args = append(args, "--sandbox", "workspace-write", "--add-dir", job.Store)
		for _, dir := range job.Machine.GitDirs {
			args = append(args, "--add-dir", dir)
		}
	}
	return Invocation{Args: append(args, "-c", "mcp_servers."+ServerName+"={"+server+"}")}, nil
}

func readCodex(r *Report, event gjson.Result) {
	item := event.Get("item")
	switch event.Get("type").Str {
	case "item.started":
		readCodexItem(r, item)
	case "item.completed":
		readCodexItem(r, item)
		r.returns(item.Get("id").Str)
	case "error":
		r.meets(trouble{message: event.Get("message").Str})
	case "turn.failed":
		r.fails(trouble{message: event.Get("error.message").Str})
	case "turn.completed":
		r.usage.InputTokens += sum(event, "usage.input_tokens")
		r.usage.OutputTokens += sum(event, "usage.output_tokens")
		r.succeeds()
	}
}

// readCodexItem passes over the items of type "error", which are warnings.
func readCodexItem(r *Report, item gjson.Result) {
	id := item.Get("id").Str
	switch item.Get("type").Str {
	case "agent_message", "reasoning":
		r.says(item.Get("text").Str)
	case "command_execution":
		r.calls(id, "shell", item)
	case "file_change":
		r.calls(id, "edit", item.Get("changes.0"))
	case "mcp_tool_call":
		r.calls(id, item.Get("tool").Str, item.Get("arguments"))
	case "web_search", "collab_tool_call":
		r.calls(id, item.Get("type").Str, item)
	}
}
