package mcp

import (
	"context"
	"strings"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

func (s *server) addReviewTools() {
	addProjectTool(s, tool{
		name:        "task_submit",
		description: "Submit your committed work for someone else to review.",
	}, submit)
	addProjectTool(s, tool{
		name:        "task_reviewable",
		description: "List the submitted tasks that you may approve.",
		readOnly:    true,
	}, reviewable)
	addProjectTool(s, tool{
		name:        "task_comment",
		description: "Comment on a task, or on a line. A rejection carries the latter.",
	}, comment)
	addProjectTool(s, tool{
		name:        "task_diff",
		description: "Read the code that was submitted for a task.",
		readOnly:    true,
	}, diff)
	addProjectTool(s, tool{
		name:        "task_approve",
		description: "Approve a submitted task, which closes it. Refused if you implemented it.",
		idempotent:  true,
	}, approve)
	addProjectTool(s, tool{
		name:        "task_reject",
		description: "Send a submitted task back to its implementer. Needs a reason.",
	}, reject)
}

// moveResult reports a change of an issue's status. It leaves out the issue's other fields, to save the agent's tokens.
type moveResult struct {
	Task         todo.ID             `json:"task_id"`
	Action       coord.Action        `json:"action"`
	Status       todo.Status         `json:"status"`
	Session      session.ID          `json:"session"`
	Repeated     bool                `json:"repeated,omitempty"`
	Worktree     string              `json:"worktree,omitempty"`
	Commit       string              `json:"commit,omitempty"`
	Independence review.Independence `json:"independence,omitempty"`
}

func newMoveResult(r coord.Result) moveResult {
	return moveResult{
		Task:         r.ID,
		Action:       r.Action,
		Status:       r.Status,
		Session:      r.Session,
		Repeated:     r.Repeated,
		Worktree:     r.Worktree,
		Commit:       r.Git.Commit,
		Independence: r.Independence,
	}
}

// onlyResult unwraps the results of a use case that takes several issues and was given one.
func onlyResult(results []coord.Result, err error) (coord.Result, error) {
	if err != nil {
		return coord.Result{}, err
	}
	return results[0], nil
}

type submitArgs struct {
	taskArgs
	Reason string `json:"reason,omitempty" jsonschema:"a note for the reviewer"`
}

func submit(ctx context.Context, p *coord.Project, in submitArgs) (moveResult, error) {
	move := coord.Move{Issues: in.issues(), Reason: in.Reason}
	result, err := onlyResult(p.Reviews().Submit(ctx, coord.Submit{Move: move}))
	return newMoveResult(result), err
}

// reviewFacts is what a reviewer should know of a submission. Whatever is wrong is a sentence among the warnings.
type reviewFacts struct {
	Author   session.ID       `json:"author"`
	Round    int              `json:"round"`
	Size     coord.DiffSize   `json:"size"`
	Check    coord.CheckState `json:"check"`
	Warnings []string         `json:"warnings,omitempty"`
}

func factsOf(a coord.Assessment) reviewFacts {
	return reviewFacts{Author: a.Author, Round: a.Round, Size: a.Size, Check: a.Check, Warnings: a.Warnings()}
}

type reviewableTask struct {
	Task  todo.ID `json:"task_id"`
	Title string  `json:"title"`
	reviewFacts
}

type reviewableResult struct {
	Tasks []reviewableTask `json:"tasks"`
	More  int              `json:"more,omitempty"`
}

func reviewable(ctx context.Context, p *coord.Project, _ cwdArg) (reviewableResult, error) {
	const mostTasks = 20
	queue, err := p.Reviews().Queue(ctx)
	result := reviewableResult{Tasks: []reviewableTask{}, More: max(0, len(queue)-mostTasks)}
	for _, item := range queue[:len(queue)-result.More] {
		result.Tasks = append(result.Tasks, reviewableTask{item.ID, item.Title, factsOf(item.Assessment)})
	}
	return result, err
}

type commentArgs struct {
	Task string `json:"task_id"`
	Text string `json:"text"`
	At   string `json:"at,omitempty" jsonschema:"PATH:LINE"`
	cwdArg
}

func comment(ctx context.Context, p *coord.Project, in commentArgs) (eventResult, error) {
	var entry journal.Entry
	var err error
	if in.At == "" {
		entry, err = p.Journal().Log(ctx, coord.Statement{Issue: in.Task, Type: journal.Comment, Text: in.Text})
	} else {
		entry, err = p.Reviews().Comment(ctx, coord.LineComment{Issue: in.Task, At: in.At, Text: in.Text})
	}
	return eventResult{Event: entry.ID, Task: entry.Issue, Type: entry.Type}, err
}

type diffArgs struct {
	Task        string   `json:"task_id"`
	Paths       []string `json:"paths,omitempty"`
	SinceReview bool     `json:"since_review,omitempty" jsonschema:"only what changed since the last rejection"`
	Offset      int      `json:"offset,omitempty" jsonschema:"a result's next_offset"`
	cwdArg
}

type diffResult struct {
	Task   todo.ID `json:"task_id"`
	Commit string  `json:"commit"`
	// Files is the number of changed files. Their names are in the patch.
	Files      int    `json:"files"`
	Patch      string `json:"patch"`
	NextOffset int    `json:"next_offset,omitempty"`
	// The facts and the earlier rounds come with the first part only.
	*reviewFacts
	Rejections []review.Round `json:"rejections,omitempty"`
}

// maxPatchPart, in bytes, keeps an answer well under the 25,000 tokens at which hosts cut one off.
const maxPatchPart = 32 << 10

func diff(ctx context.Context, p *coord.Project, in diffArgs) (diffResult, error) {
	request := coord.DiffRequest{Issue: in.Task, SinceReview: in.SinceReview}
	whole, err := p.Reviews().DiffOfPaths(ctx, request, in.Paths...)
	if err != nil {
		return diffResult{}, err
	}
	if in.Offset < 0 || in.Offset > len(whole.Patch) {
		return diffResult{}, fault.New(fault.InvalidInput,
			"offset %d is outside the patch, which has %d bytes", in.Offset, len(whole.Patch))
	}
	rest := whole.Patch[in.Offset:]
	result := diffResult{Task: whole.ID, Commit: whole.Commit, Files: len(whole.Files), Patch: rest}
	if len(rest) > maxPatchPart {
		result.Patch = firstPart(rest)
		result.NextOffset = in.Offset + len(result.Patch)
	}
	if in.Offset > 0 {
		return result, nil
	}
	assessment, err := p.Reviews().Assess(ctx, string(whole.ID))
	result.reviewFacts, result.Rejections = new(factsOf(assessment)), assessment.Rejections
	return result, err
}

// firstPart cuts a long patch after a whole line or, if its first line is too long, after a whole character.
func firstPart(patch string) string {
	part := strings.TrimSuffix(text.Clip(patch, maxPatchPart), "…")
	if end := strings.LastIndexByte(part, '\n'); end >= 0 {
		return part[:end+1]
	}
	return part
}

type verdictArgs struct {
	Task   string `json:"task_id"`
	Reason string `json:"reason,omitempty"`
	Commit string `json:"commit,omitempty" jsonschema:"the commit that you read"`
	cwdArg
}

func (a verdictArgs) verdict() coord.Verdict {
	return coord.Verdict{Issues: []string{a.Task}, Reason: a.Reason, Commit: a.Commit}
}

func approve(ctx context.Context, p *coord.Project, in verdictArgs) (moveResult, error) {
	result, err := onlyResult(p.Reviews().Approve(ctx, in.verdict()))
	return newMoveResult(result), err
}

func reject(ctx context.Context, p *coord.Project, in verdictArgs) (moveResult, error) {
	result, err := onlyResult(p.Reviews().Reject(ctx, in.verdict()))
	return newMoveResult(result), err
}
