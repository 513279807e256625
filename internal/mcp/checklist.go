package mcp

import (
	"context"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/todo/checklist"
)

type listArgs struct {
	Agent string `json:"agent,omitempty" jsonschema:"a sub-agent's name, for its own list"`
	place
}

type addStepArgs struct {
	Content string `json:"content"`
	listArgs
}

type completeStepArgs struct {
	ID int `json:"id"`
	listArgs
}

type addedStep struct {
	ID int `json:"id"`
}

type nextStep struct {
	Next *checklist.Item `json:"next"`
}

type steps struct {
	Items []checklist.Item `json:"items"`
}

type cleared struct {
	Cleared bool `json:"cleared"`
}

func (s *server) addChecklistTools() {
	addOnLists(s, tool{name: "todo_add", description: "Add a step to your checklist. Returns its id."},
		func(lists *checklist.Lists, in addStepArgs) (addedStep, error) {
			id, err := lists.Add(in.Agent, in.Content)
			return addedStep{id}, err
		})
	addOnLists(s, tool{name: "todo_complete", idempotent: true,
		description: "Tick a step off. Returns the next pending step, or null."},
		func(lists *checklist.Lists, in completeStepArgs) (nextStep, error) {
			next, err := lists.Complete(in.Agent, in.ID)
			return nextStep{next}, err
		})
	addOnLists(s, tool{name: "todo_get", description: "List every step of your checklist.", readOnly: true},
		func(lists *checklist.Lists, in listArgs) (steps, error) { return steps{lists.Items(in.Agent)}, nil })
	addOnLists(s, tool{name: "todo_get_next", description: "Show the next pending step, or null.", readOnly: true},
		func(lists *checklist.Lists, in listArgs) (nextStep, error) {
			return nextStep{lists.Next(in.Agent)}, nil
		})
	addOnLists(s, tool{name: "todo_clear", idempotent: true, destructive: true,
		description: "Empty your checklist. Ids start again from 1."},
		func(lists *checklist.Lists, in listArgs) (cleared, error) {
			lists.Reset(in.Agent)
			return cleared{true}, nil
		})
}

// addOnLists serves a tool that works on the session's checklists or, where there
// is no store, on the server's own.
func addOnLists[In placed, Out any](s *server, t tool, do func(*checklist.Lists, In) (Out, error)) {
	register(s, t, func(ctx context.Context, call *invocation, in In) (out Out, err error) {
		p, err := call.open(ctx)
		switch {
		case fault.Is(err, fault.NotInitialized):
			if call.adrift {
				call.opts.Notify("This server was started outside any project, so the checklist is kept only in " +
					"its memory. Pass the project's directory as cwd to keep it with your session.")
			}
			return do(&s.memory, in)
		case err != nil:
			return out, err
		case t.readOnly:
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
