package mcp

import (
	"context"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

func (s *server) addQuestionTools() {
	addProjectTool(s, tool{
		name:        "task_ask",
		description: "Put a question to a person. The answer comes in a later result's notices.",
		idempotent:  true,
	}, ask)
	addProjectTool(s, tool{
		name:        "task_answer",
		description: "Answer a task's open questions.",
		idempotent:  true,
	}, answer)
}

// textArgs are the arguments of a tool that says something about one issue.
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

func answer(ctx context.Context, p *coord.Project, in textArgs) (saidResult, error) {
	result, err := p.Questions().Answer(ctx, in.Task, in.Text)
	return saidResult{Event: result.Answer.ID, Task: result.Answer.Issue}, err
}
