package mcp

import (
	"context"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/todo/checklist"
)

type checklistArgs struct {
	Agent string `json:"agent,omitempty"`
	cwdArg
}

type addStepArgs struct {
	Content string `json:"content"`
	checklistArgs
}

type completeStepArgs struct {
	ID int `json:"id"`
	checklistArgs
}

type addStepResult struct {
	ID int `json:"id"`
}

type nextStepResult struct {
	Next *checklist.Item `json:"next"`
}

type stepsResult struct {
	Items []checklist.Item `json:"items"`
}

type clearResult struct {
	Cleared bool `json:"cleared"`
}

func (s *server) addChecklistTools() {
	addChecklistTool(s, tool{
		name:        "todo_add",
		description: "Add a step to your checklist. Returns its id.",
	}, addStep)
	addChecklistTool(s, tool{
		name:        "todo_complete",
		description: "Tick a step off. Returns the next pending step, or null.",
		idempotent:  true,
	}, completeStep)
	addChecklistTool(s, tool{
		name:        "todo_get",
		description: "List every step of your checklist.",
		readOnly:    true,
	}, listSteps)
	addChecklistTool(s, tool{
		name:        "todo_get_next",
		description: "Show the next pending step, or null.",
		readOnly:    true,
	}, nextStep)
	addChecklistTool(s, tool{
		name:        "todo_clear",
		description: "Empty your checklist. Ids start again from 1.",
		idempotent:  true,
		destructive: true,
	}, clearSteps)
}

func addStep(lists *checklist.Lists, in addStepArgs) (addStepResult, error) {
	id, err := lists.Add(in.Agent, in.Content)
	return addStepResult{ID: id}, err
}

func completeStep(lists *checklist.Lists, in completeStepArgs) (nextStepResult, error) {
	next, err := lists.Complete(in.Agent, in.ID)
	return nextStepResult{Next: next}, err
}

func listSteps(lists *checklist.Lists, in checklistArgs) (stepsResult, error) {
	return stepsResult{Items: lists.Items(in.Agent)}, nil
}

func nextStep(lists *checklist.Lists, in checklistArgs) (nextStepResult, error) {
	return nextStepResult{Next: lists.Next(in.Agent)}, nil
}

func clearSteps(lists *checklist.Lists, in checklistArgs) (clearResult, error) {
	lists.Reset(in.Agent)
	return clearResult{Cleared: true}, nil
}

// addChecklistTool serves a tool that works on the session's checklists or, where there
// is no store, on the server's own.
func addChecklistTool[In toolArgs, Out any](s *server, t tool, do func(*checklist.Lists, In) (Out, error)) {
	register(s, t, func(ctx context.Context, call *invocation, in In) (out Out, err error) {
		p, err := call.openProject(ctx)
		if fault.Is(err, fault.NotInitialized) {
			if call.noProjectNamed {
				call.opts.Notify("This server was started outside any project, so the checklist is kept only in " +
					"its memory. Pass the project's directory as cwd to keep it with your session.")
			}
			return do(&s.checklistsInMemory, in)
		}
		if err != nil {
			return out, err
		}
		if t.readOnly {
			lists, err := p.Checklists().Read(ctx)
			if err != nil {
				return out, err
			}
			return do(lists, in)
		}
		err = p.Checklists().Change(ctx, func(lists *checklist.Lists) (err error) {
			out, err = do(lists, in)
			return err
		})
		return out, err
	})
}
