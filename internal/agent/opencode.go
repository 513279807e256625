package agent

import "github.com/tandem/tandem/session"

func openCode() Agent {
	return Agent{
		Kind:  session.OpenCode,
		Title: "OpenCode",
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
