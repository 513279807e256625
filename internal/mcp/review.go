package mcp

import (
	"context"
	"strings"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

func (s *server) addReviewTools() {
	add(s, tool{name: "task_submit", description: "Submit your committed work for someone else to review."}, submit)
	add(s, tool{name: "task_diff", description: "Read the code that was submitted for a task.", readOnly: true}, diff)
	add(s, tool{name: "task_approve", idempotent: true,
		description: "Approve a submitted task, which closes it. Refused if you implemented it."},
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

type diffArgs struct {
	Task        string `json:"task_id"`
	SinceReview bool   `json:"since_review,omitempty" jsonschema:"only what changed since the last rejection"`
	Offset      int    `json:"offset,omitempty" jsonschema:"the next_offset of a long patch's previous part"`
	place
}

type diffPart struct {
	Task   todo.ID `json:"task_id"`
	Commit string  `json:"commit"`
	// Files counts them; the patch names them.
	Files      int    `json:"files"`
	Patch      string `json:"patch"`
	NextOffset int    `json:"next_offset,omitempty"`
}

// patchPart keeps an answer well under the 25,000 tokens at which hosts cut one off.
const patchPart = 32 << 10

func diff(ctx context.Context, p *coord.Project, in diffArgs) (diffPart, error) {
	whole, err := p.Reviews().Diff(ctx, coord.DiffRequest{Issue: in.Task, SinceReview: in.SinceReview})
	if err != nil {
		return diffPart{}, err
	}
	if in.Offset < 0 || in.Offset > len(whole.Patch) {
		return diffPart{}, fault.New(fault.InvalidInput, "offset %d is outside the patch, which has %d bytes", in.Offset, len(whole.Patch))
	}
	part := diffPart{Task: whole.ID, Commit: whole.Commit, Files: len(whole.Files), Patch: whole.Patch[in.Offset:]}
	if len(part.Patch) > patchPart {
		part.Patch = strings.TrimSuffix(text.Clip(part.Patch, patchPart), "…")
		if end := strings.LastIndexByte(part.Patch, '\n'); end >= 0 {
			part.Patch = part.Patch[:end+1]
		}
		part.NextOffset = in.Offset + len(part.Patch)
	}
	return part, nil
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
