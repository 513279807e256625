package agent

import (
	"path/filepath"
	"strings"

	"github.com/tandem/tandem/session"
)

func cursor() Agent {
	editTools := []string{"Write", "Delete", "StrReplace", "ApplyPatch"}
	return Agent{
		Kind:  session.Cursor,
		Title: "Cursor",
		Wire:  wireCursor,
		Signs: Signs{
			Programs:     []string{"cursor-agent"},
			Markers:      []string{"CURSOR_AGENT"},
			Conversation: "CURSOR_CONVERSATION_ID",

			// Its command line is usually started as `agent`, and runs .../cursor-agent/versions/N/index.js.
			Aliases:    []string{"agent"},
			InstallDir: "cursor-agent",
			// On macOS these are Cursor, Cursor Helper and Cursor Helper (Plugin).
			Editor: "cursor",
		},
		Client:  Client{Names: []string{"cursor", "cursor-vscode"}},
		Dialect: Dialect{Answers: PermissionAnswers, RunsHooksOf: session.ClaudeCode, OwnMember: "cursor_version"},
		Events: []Event{
			{Moment: SessionStart, Name: "sessionStart"},
			{Moment: BeforeEdit, Name: "preToolUse", Tools: editTools},
			{Moment: AfterEdit, Name: "postToolUse", Tools: editTools},
			{Moment: BeforeServerCall, Name: "beforeMCPExecution", Extra: true},
			{Moment: BeforeCompact, Name: "preCompact"},
			{Moment: SessionEnd, Name: "sessionEnd"},
			{Moment: Prompt, Name: "beforeSubmitPrompt"},
			{Moment: Reply, Name: "afterAgentResponse"},
			{Moment: ToolResult, Name: "postToolUse", Tools: []string{"Shell"}},
		},
	}
}

// CursorFolder is the word in a server's arguments that Cursor replaces with the open project's path.
const CursorFolder = "${workspaceFolder}"

func wireCursor(loc Location) Wiring {
	dir := loc.pick(".cursor", filepath.Join(loc.Home(), ".cursor"))
	wiring := Wiring{
		Dir:    dir,
		Hooks:  HookFile{Path: filepath.Join(dir, "hooks.json"), Flat: true},
		Server: Server{Path: filepath.Join(dir, "mcp.json"), Section: "mcpServers"},
		Rights: Rights{Notes: []string{
			"Nothing was allowed, because a permissions.json would replace the allow-lists in its settings. " +
				"Allow the MCP server \"tandem\" there, and these commands: " + strings.Join(jobPrefixes(), ", ") + ".",
			"For its sandbox, add " + jsonOf(filepath.ToSlash(loc.Store)) +
				" to additionalReadwritePaths in ~/.cursor/sandbox.json.",
		}},
	}
	if loc.ForUser {
		// Cursor starts the user's servers in the home directory, where there is no project.
		wiring.Server.Members = serverCommand(session.Cursor, "--work-dir", CursorFolder)
		return wiring
	}
	wiring.Server.Members = serverCommand(session.Cursor)
	wiring.Instructions.Path = filepath.Join(loc.Root, "AGENTS.md")
	wiring.Trust = []string{"Trust the workspace, and switch the MCP server \"tandem\" on when it asks."}
	return wiring
}
