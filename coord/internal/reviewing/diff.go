package reviewing

import (
	"context"
	"slices"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/submissions"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// Diff returns what was submitted, which is the same from every worktree.
func Diff(ctx context.Context, p *engine.Project, req api.DiffRequest) (api.Diff, error) {
	subject, err := engine.Read(ctx, p, func(t *engine.Txn) (diffSubject, error) { return findDiffSubject(t, req) })
	if err != nil {
		return api.Diff{}, err
	}
	id, submitted := subject.issue.ID, subject.issue.Submission
	if submitted.Commit == "" {
		return api.Diff{}, fault.New(fault.WrongStatus, "%s has no submitted commit", id).
			WithHint("its implementer commits, and submits it with: td review %s", id)
	}
	diff := api.Diff{
		ID: id, Branch: submitted.Branch, From: submitted.Since, Commit: submitted.Commit, Files: []api.FileDiff{},
	}
	var found git.Diff
	if subject.rejected == "" {
		found, err = p.Repo.Diff(ctx, submitted.Since, submitted.Commit)
	} else {
		diff.From = subject.rejected
		found, err = p.Repo.DiffSince(ctx, subject.rejected, submitted.Since, submitted.Commit)
	}
	for _, file := range found.Files {
		diff.Files = append(diff.Files, api.FileDiff(file))
	}
	if !req.Stat {
		diff.Patch = found.Patch
	}
	return diff, err
}

// diffSubject is what Diff reads from the store before it runs git.
type diffSubject struct {
	issue todo.Issue
	// rejected is the commit that was last rejected, if only the changes since then are wanted.
	rejected string
}

func findDiffSubject(t *engine.Txn, req api.DiffRequest) (diffSubject, error) {
	issue, err := t.FindIssueOrFocus(req.Issue)
	if err != nil {
		return diffSubject{}, err
	}
	subject := diffSubject{issue: issue}
	if req.SinceReview {
		subject.rejected = lastRejected(t.Entries().Of(issue.ID))
		if subject.rejected == "" {
			t.Warn("%s has never been rejected, so this is all of it", issue.ID)
		}
	}
	return subject, t.Project.RequireGit()
}

func lastRejected(timeline []journal.Entry) (commit string) {
	for _, entry := range slices.Backward(timeline) {
		if submissions.IsRejection(entry) {
			return entry.Verdict.Commit
		}
	}
	return ""
}
