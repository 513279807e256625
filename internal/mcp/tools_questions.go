package mcp

import (
	"context"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// addQuestionTools has no tool to answer with, since a question is put to a person.
func (s *server) addQuestionTools() {
	addProjectTool(s, tool{
		name:        "task_ask",
		description: "Put a question to a person. The answer comes in a later result's notices.",
		idempotent:  true,
	}, ask)
}

// textArgs are a question, and the issue that it is about.
type textArgs struct {
	Text string `json:"text"`
	taskArgs
}

type saidResult struct {
	Event journal.EntryID `json:"event_id"`
	Task  todo.ID         `json:"task_id"`
}

func ask(ctx context.Context, p *coord.Project, in textArgs) (saidResult, error) {
	question, err := p.Questions().Ask(ctx, in.Task, in.Text)
	return saidResult{Event: question.ID, Task: question.Issue}, err
}
