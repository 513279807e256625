package coord

import (
	"context"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/checking"
	"github.com/tandem/tandem/coord/internal/reviewing"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// Reviews submits work and judges it. Whoever wrote the code cannot approve it.
type Reviews struct{ p *Project }

// Reviews returns the handle.
func (p *Project) Reviews() Reviews { return Reviews{p} }

// Diff returns what was submitted, which is the same from every worktree.
func (r Reviews) Diff(ctx context.Context, req DiffRequest) (Diff, error) {
	return reviewing.Diff(ctx, r.p.engine, req)
}

// DiffOfPaths is Diff for only some files, directories or globs.
func (r Reviews) DiffOfPaths(ctx context.Context, req DiffRequest, paths ...string) (Diff, error) {
	return reviewing.Diff(ctx, r.p.engine, req, paths...)
}

// Assess says what a reviewer should know of an issue's submission. It runs no check.
func (r Reviews) Assess(ctx context.Context, ref string) (Assessment, error) {
	return reviewing.Assess(ctx, r.p.engine, ref)
}

// Queue is Reviewable, with an assessment of each issue.
func (r Reviews) Queue(ctx context.Context) ([]AssessedIssue, error) {
	return reviewing.Queue(ctx, r.p.engine)
}

// Comment makes a point on one line of a submission. A rejection carries it to the implementer.
func (r Reviews) Comment(ctx context.Context, req LineComment) (journal.Entry, error) {
	return reviewing.Comment(ctx, r.p.engine, req)
}

// Check runs land.check on an issue's submission, merged with its base, and keeps the result with that tree. An issue
// that is being worked on is checked at its worktree's latest commit. It changes no status.
//
// A conflict or a failure is in the Check, and an error means that there is no answer. Checks may run side by side.
// Cancelling ctx ends the command and what it started.
func (r Reviews) Check(ctx context.Context, req CheckRequest) (Check, error) {
	return checking.Check(ctx, r.p.engine, req)
}

// ClaimReview puts in the caller's focus the most urgent issue that it may review
// and that no other live reviewer has in focus, so that parallel reviewers get
// different ones. With none, it fails with the code nothing_ready.
func (r Reviews) ClaimReview(ctx context.Context) (Result, error) {
	return reviewing.ClaimReview(ctx, r.p.engine)
}

// Approve closes issues as done, if the review policy lets the caller.
func (r Reviews) Approve(ctx context.Context, verdict Verdict) ([]Result, error) {
	return reviewing.Approve(ctx, r.p.engine, verdict)
}

// ApproveAll approves every issue that the caller may review, except those whose
// branch has moved since they were submitted.
func (r Reviews) ApproveAll(ctx context.Context, reason string) ([]Result, error) {
	return reviewing.ApproveAll(ctx, r.p.engine, reason)
}

// Reject returns issues to their implementers, in progress. It needs a reason.
func (r Reviews) Reject(ctx context.Context, verdict Verdict) ([]Result, error) {
	return reviewing.Reject(ctx, r.p.engine, verdict)
}

// Reviewable returns the issues in review that the caller may approve, most urgent first.
func (r Reviews) Reviewable(ctx context.Context) ([]todo.Issue, error) {
	return reviewing.Reviewable(ctx, r.p.engine)
}

// Submit puts issues up for review, and records the commit to be reviewed.
func (r Reviews) Submit(ctx context.Context, req Submit) ([]Result, error) {
	return reviewing.Submit(ctx, r.p.engine, req)
}

// Assessment is what a reviewer should know of a submission before reading it.
type Assessment = api.Assessment

// AssessedIssue is an issue in review, with its assessment.
type AssessedIssue = api.AssessedIssue

// DiffSize counts the files and lines that a submission changes.
type DiffSize = api.DiffSize

// LineComment is a request to make a point on one line of an issue's submission.
type LineComment = api.LineComment

// CheckRequest asks for a run of land.check.
type CheckRequest = api.CheckRequest

// Check is how land.check went on an issue's work, merged with its base.
type Check = api.Check

// CheckState is what land.check says of a merge.
type CheckState = api.CheckState

// The states of a check.
const (
	CheckNone   = api.CheckNone
	CheckPassed = api.CheckPassed
	CheckFailed = api.CheckFailed
)

// DiffRequest asks for the code that an issue last submitted.
type DiffRequest = api.DiffRequest

// Diff is submitted code.
type Diff = api.Diff

// FileDiff counts the lines that changed in one file.
type FileDiff = api.FileDiff

// Verdict is a request to approve or reject issues.
type Verdict = api.Verdict

// Submit is a request to put issues up for review.
type Submit = api.Submit
