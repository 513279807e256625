package agent

import "github.com/tandem/tandem/session"

func copilot() Agent {
	editTools := []string{"Edit", "Write", "edit", "create", "str_replace_editor", "apply_patch"}
	return Agent{
		Kind:  session.Copilot,
		Title: "Copilot CLI",
		Signs: Signs{
			Programs:     []string{"copilot"},
			Markers:      []string{"COPILOT_CLI"},
			Conversation: "COPILOT_AGENT_SESSION_ID",
		},
		Client: Client{Names: []string{"copilot-cli", "github-copilot-developer"}},
		Dialect: Dialect{
			Answers:     DoubleAnswers,
			RunsHooksOf: session.ClaudeCode,
			OwnMember:   "timestamp",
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
			{Moment: ToolResult, Name: "PostToolUse", Tools: []string{"Bash", "bash"}},
		},
	}
}
