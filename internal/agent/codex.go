package agent

import (
	"time"

	"github.com/tandem/tandem/session"
)

func codex() Agent {
	return Agent{
		Kind:  session.Codex,
		Title: "Codex",
		Signs: Signs{
			Programs:     []string{"codex"},
			Markers:      []string{"CODEX_SANDBOX", "CODEX_CI"},
			Conversation: "CODEX_THREAD_ID",
		},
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
