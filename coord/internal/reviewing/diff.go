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
	type subject struct {
		todo.Issue
		*engine.Layout
		rejected string
	}
	s, err := engine.Read(ctx, p, func(t *engine.Txn) (s subject, err error) {
		if s.Issue, err = t.FindIssueOrFocus(req.Issue); err != nil {
			return s, err
		}
		if s.Layout = t.Layout(); req.SinceReview {
			if s.rejected = lastRejected(t.Entries().Of(s.ID)); s.rejected == "" {
				t.Warn("%s has never been rejected, so this is all of it", s.ID)
			}
		}
		return s, p.RequireGit()
	})
	if err != nil {
		return api.Diff{}, err
	}
	submitted := s.Submission
	if submitted.Commit == "" {
		return api.Diff{}, fault.New(fault.WrongStatus, "%s has no submitted commit", s.ID).
			WithHint("its implementer commits, and submits it with: td review %s", s.ID)
	}
	diff := api.Diff{ID: s.ID, Branch: submitted.Branch, From: submitted.Since, Commit: submitted.Commit, Files: []api.FileDiff{}}
	var found git.Diff
	if s.rejected == "" {
		found, err = p.Repo.Diff(ctx, submitted.Since, submitted.Commit)
	} else {
		diff.From = s.rejected
		found, err = p.Repo.DiffSince(ctx, s.rejected, submitted.Since, submitted.Commit)
	}
	for _, file := range found.Files {
		diff.Files = append(diff.Files, api.FileDiff(file))
	}
	if !req.Stat {
		diff.Patch = found.Patch
	}
	return diff, err
}

func lastRejected(timeline []journal.Entry) (commit string) {
	for _, e := range slices.Backward(timeline) {
		if submissions.IsRejection(e) {
			return e.Verdict.Commit
		}
	}
	return ""
}
