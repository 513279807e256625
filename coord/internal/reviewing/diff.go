package reviewing

import (
	"context"
	"fmt"
	"slices"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/submissions"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// Diff returns what was submitted, which is the same from every worktree. Any paths narrow it to those files.
func Diff(ctx context.Context, p *engine.Project, req api.DiffRequest, paths ...string) (api.Diff, error) {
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
	if subject.rejected != "" {
		diff.From = subject.rejected
	}
	if subject.neverPushed {
		return diff, nil
	}
	found, err := subject.readPaths(ctx, p, paths)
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
	// neverPushed marks another clone's submission of no commits, whose commit this clone may lack.
	neverPushed bool
}

// readPaths takes the paths from the caller's directory or, if that finds nothing, from the root, as a diff has them.
func (s diffSubject) readPaths(ctx context.Context, p *engine.Project, typed []string) (git.Diff, error) {
	var fromHere, fromRoot []string
	for _, one := range typed {
		paths, err := readings(p, one)
		if err != nil {
			return git.Diff{}, err
		}
		fromHere, fromRoot = append(fromHere, paths[0]), append(fromRoot, paths[len(paths)-1])
	}
	found, err := s.read(ctx, p.Repo, fromHere)
	if err == nil && len(found.Files) == 0 && !slices.Equal(fromHere, fromRoot) {
		found, err = s.read(ctx, p.Repo, fromRoot)
	}
	if err == nil && len(found.Files) == 0 && len(typed) > 0 {
		p.Notify(fmt.Sprintf("nothing changed in %s; list the files with: td diff %s --stat",
			lists.JoinFirst(filesNamed, typed, ", "), s.issue.ID))
	}
	return found, err
}

func (s diffSubject) read(ctx context.Context, repo *git.Repo, paths []string) (git.Diff, error) {
	submitted := s.issue.Submission
	if s.rejected == "" {
		return repo.Diff(ctx, submitted.Since, submitted.Commit, paths...)
	}
	return repo.DiffSince(ctx, s.rejected, submitted.Since, submitted.Commit, paths...)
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
	if err := t.Project.RequireGit(); err != nil {
		return subject, err
	}
	subject.neverPushed = !hasCommit(t, &issue)
	if subject.neverPushed {
		return subject, nil
	}
	submitted := issue.Submission
	return subject, t.RequireWork(issue.ID, submitted.Worktree, submitted.Commit, submitted.Since, subject.rejected)
}

func lastRejected(timeline []journal.Entry) (commit string) {
	for _, entry := range slices.Backward(timeline) {
		if submissions.IsRejection(entry) {
			return entry.Verdict.Commit
		}
	}
	return ""
}
