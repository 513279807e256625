package agent

import (
	"path/filepath"

	"github.com/tandem/tandem/session"
)

func claudeCode() Agent {
	return Agent{
		Kind:  session.ClaudeCode,
		Title: "Claude Code",
		Wire:  wireClaudeCode,
		Signs: Signs{
			Programs:     []string{"claude", "claude-code"},
			Markers:      []string{"CLAUDE_CODE_CHILD_SESSION"},
			WeakMarker:   "CLAUDECODE",
			Conversation: "CLAUDE_CODE_SESSION_ID",
			PID:          "CLAUDE_PID",
			Imitated:     true,

			ForkFlag:    "--fork-session",
			ResumeFlags: []string{"--resume", "-r"},
		},
		Client:  Client{Names: []string{"claude-code"}},
		Dialect: Dialect{Transcript: ClaudeTranscript},
		Events: []Event{
			{Moment: SessionStart, Name: "SessionStart"},
			{Moment: BeforeEdit, Name: "PreToolUse", Tools: []string{"Edit", "Write", "MultiEdit", "NotebookEdit"}},
			{Moment: BeforeCompact, Name: "PreCompact"},
			{Moment: SessionEnd, Name: "SessionEnd"},
			{Moment: Prompt, Name: "UserPromptSubmit"},
			{Moment: Reply, Name: "Stop"},
			{Moment: ToolResult, Name: "PostToolUse", Tools: []string{"Bash"}},
		},
	}
}

func wireClaudeCode(loc Location) Wiring {
	userDir := loc.UserDir("CLAUDE_CONFIG_DIR", ".claude")
	dir := loc.pick(".claude", userDir)
	wiring := Wiring{
		Dir:   dir,
		Hooks: HookFile{Path: filepath.Join(dir, "settings.json"), FailOpen: true},
		Server: Server{
			Path:    loc.pick(".mcp.json", filepath.Join(loc.UserDir("CLAUDE_CONFIG_DIR", ""), ".claude.json")),
			Section: "mcpServers",
			Members: serverCommand(session.ClaudeCode),
		},
		Instructions: Instructions{Path: loc.pick("CLAUDE.md", filepath.Join(userDir, "CLAUDE.md")), Imports: true},
		StatusLine:   true,
		PluginList:   "enabledPlugins",
	}
	wiring.Rights.Grants = []Grant{claudeCodeRules(wiring.Hooks.Path)}
	if !loc.ForUser {
		wiring.Hooks.LocalPath = filepath.Join(dir, "settings.local.json")
		wiring.Instructions.Fallback = filepath.Join(loc.Root, "AGENTS.md")
		wiring.Trust = []string{
			"Start `claude` here once. Trust the folder, and choose to use the MCP server \"tandem\": " +
				"both questions default to no.",
		}
	}

	// The store's path holds on this machine only, so it goes in the user's settings in either scope.
	// The final slash tells it from the same path added by hand.
	if loc.Exists(loc.Store) || !loc.ForUser {
		store := listed([]string{"sandbox", "filesystem", "allowWrite"}, jsonOf(filepath.ToSlash(loc.Store)+"/"))
		wiring.Rights.Grants = append(wiring.Rights.Grants, Grant{filepath.Join(userDir, "settings.json"), store})
	}
	if loc.ForUser {
		wiring.Rights.Notes = []string{
			"Its sandbox is opened to one store at a time. If you use the sandbox, repeat this command in each project.",
		}
	}
	return wiring
}

func claudeCodeRules(path string) Grant {
	rules := []string{jsonOf("Bash(" + signature + ")")}
	for _, prefix := range jobPrefixes() {
		rules = append(rules, jsonOf("Bash("+prefix+" *)"))
	}
	// The last rule is for the same server when Tandem's plugin brings it.
	rules = append(rules, `"Edit(./**)"`, `"mcp__tandem"`, `"mcp__plugin_tandem_tandem"`)
	return Grant{path, listed([]string{"permissions", "allow"}, rules...)}
}
