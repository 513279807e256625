package agent

import (
	_ "embed"
	"path/filepath"

	"github.com/tandem/tandem/session"
)

func openCode() Agent {
	return Agent{
		Kind:  session.OpenCode,
		Title: "OpenCode",
		Wire:  wireOpenCode,
		Signs: Signs{
			Programs: []string{"opencode"},
			Markers:  []string{"OPENCODE"},
			PID:      "OPENCODE_PID",

			Conversation: "OPENCODE_SESSION_ID",
			FromPlugin:   true,
			ForkFlag:     "--fork",
			ResumeFlags:  []string{"--session", "-s"},
		},
		Client: Client{Names: []string{"opencode"}, Conversation: []string{ConversationArgument}},
		// OpenCode has no command hooks. Tandem's plugin for it sends Claude Code's events.
		Events: []Event{
			{Moment: SessionStart, Name: "SessionStart"},
			{Moment: BeforeEdit, Name: "PreToolUse", Tools: []string{"Edit", "Write", "MultiEdit", "apply_patch"}},
			{Moment: BeforeCompact, Name: "PreCompact"},
			{Moment: SessionEnd, Name: "SessionEnd"},
			{Moment: Prompt, Name: "UserPromptSubmit"},
			{Moment: Reply, Name: "Stop"},
			{Moment: ToolResult, Name: "PostToolUse", Tools: []string{"Bash"}},
		},
	}
}

//go:embed opencode.js
var openCodePlugin string

func wireOpenCode(loc Location) Wiring {
	userDir := filepath.Join(loc.UserDir("XDG_CONFIG_HOME", ".config"), "opencode")
	dir := loc.pick(".opencode", userDir)
	top := loc.pick("", userDir)
	return Wiring{
		Dir: dir,
		Hooks: HookFile{
			Path:           filepath.Join(dir, "plugins", "tandem.js"),
			Script:         openCodePlugin,
			ReleasedScript: "626e2748fa192887816f9dce",
		},
		Server: Server{
			Path:    loc.existingOr(filepath.Join(top, "opencode.jsonc"), filepath.Join(top, "opencode.json")),
			Section: "mcp",
			Members: []Member{
				{Key: "type", Value: `"local"`},
				{Key: "command", Value: `["td","mcp","--host","opencode"]`, Former: `["td","mcp"]`},
				{Key: "enabled", Value: "true"},
			},
			Schema: "https://opencode.ai/config.json",
		},
		Instructions: Instructions{
			Path:     filepath.Join(top, "AGENTS.md"),
			Fallback: loc.pick("CLAUDE.md", filepath.Join(loc.UserDir("CLAUDE_CONFIG_DIR", ".claude"), "CLAUDE.md")),
		},
		Rights: Rights{Notes: []string{"It asks about no command, edit or MCP tool by default, so nothing was added."}},
	}
}
