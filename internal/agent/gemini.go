package agent

import "github.com/tandem/tandem/session"

func gemini() Agent {
	editTools := []string{"write_file", "replace"}
	return Agent{
		Kind:  session.Gemini,
		Title: "Gemini CLI",
		Signs: Signs{
			Programs: []string{"gemini"},
			Markers:  []string{"GEMINI_CLI"},
		},
		Client:  Client{Names: []string{"gemini-cli-mcp-client"}},
		Dialect: Dialect{Answers: DecisionAnswers, CompactsTentatively: true},
		Events: []Event{
			{Moment: SessionStart, Name: "SessionStart"},
			{Moment: BeforeEdit, Name: "BeforeTool", Tools: editTools},
			{Moment: AfterEdit, Name: "AfterTool", Tools: editTools},
			{Moment: BeforeCompact, Name: "PreCompress"},
			{Moment: SessionEnd, Name: "SessionEnd"},
			{Moment: Prompt, Name: "BeforeAgent"},
			{Moment: Reply, Name: "AfterAgent"},
			{Moment: ToolResult, Name: "AfterTool", Tools: []string{"run_shell_command"}},
		},
	}
}
