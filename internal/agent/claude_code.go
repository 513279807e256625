package agent

import "github.com/tandem/tandem/session"

func claudeCode() Agent {
	return Agent{
		Kind:  session.ClaudeCode,
		Title: "Claude Code",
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
