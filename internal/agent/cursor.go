package agent

import "github.com/tandem/tandem/session"

func cursor() Agent {
	editTools := []string{"Write", "Delete"}
	return Agent{
		Kind:  session.Cursor,
		Title: "Cursor",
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
			{Moment: BeforeCompact, Name: "preCompact"},
			{Moment: SessionEnd, Name: "sessionEnd"},
			{Moment: Prompt, Name: "beforeSubmitPrompt"},
			{Moment: Reply, Name: "afterAgentResponse"},
			{Moment: ToolResult, Name: "postToolUse", Tools: []string{"Shell"}},
		},
	}
}
