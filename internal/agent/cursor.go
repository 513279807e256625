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
		},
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
