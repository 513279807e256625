package mcp

import (
	"context"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

func (s *server) addReviewTools() {
	add(s, tool{name: "task_submit", description: "Submit your committed work for someone else to review."}, submit)
	add(s, tool{name: "task_approve", description: "Approve a submitted task, which closes it. Refused if you implemented it."},
		judge(coord.Reviews.Approve))
	add(s, tool{name: "task_reject", description: "Send a submitted task back to its implementer. Needs a reason."},
		judge(coord.Reviews.Reject))
}

// moved is a step in an issue's lifecycle, without the issue's every field.
type moved struct {
	Task         todo.ID             `json:"task_id"`
	Action       coord.Action        `json:"action"`
	Status       todo.Status         `json:"status"`
	Session      session.ID          `json:"session"`
	Repeated     bool                `json:"repeated,omitempty"`
	Worktree     string              `json:"worktree,omitempty"`
	Commit       string              `json:"commit,omitempty"`
	Independence review.Independence `json:"independence,omitempty"`
}

func movedOf(r coord.Result) moved {
	return moved{r.ID, r.Action, r.Status, r.Session, r.Repeated, r.Worktree, r.Git.Commit, r.Independence}
}

// only is the result of a use case that was given one issue.
func only(results []coord.Result, err error) (coord.Result, error) {
	if err != nil {
		return coord.Result{}, err
	}
	return results[0], nil
}

type submitArgs struct {
	taskArgs
	Reason string `json:"reason,omitempty" jsonschema:"a note for the reviewer"`
}

func submit(ctx context.Context, p *coord.Project, in submitArgs) (moved, error) {
	r, err := only(p.Reviews().Submit(ctx, coord.Submit{Move: coord.Move{Issues: in.issues(), Reason: in.Reason}}))
	return movedOf(r), err
}

type verdictArgs struct {
	Task   string `json:"task_id"`
	Reason string `json:"reason,omitempty"`
	Commit string `json:"commit,omitempty" jsonschema:"the commit you read; refused if another was submitted since"`
	place
}

func judge(
	pronounce func(coord.Reviews, context.Context, coord.Verdict) ([]coord.Result, error),
) func(context.Context, *coord.Project, verdictArgs) (moved, error) {
	return func(ctx context.Context, p *coord.Project, in verdictArgs) (moved, error) {
		r, err := only(pronounce(p.Reviews(), ctx, coord.Verdict{Issues: []string{in.Task}, Reason: in.Reason, Commit: in.Commit}))
		return movedOf(r), err
	}
}
