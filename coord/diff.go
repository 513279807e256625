package coord

import (
	"context"
	"slices"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/todo"
)

// DiffRequest asks for the code that an issue last submitted.
type DiffRequest struct {
	// Issue defaults to the caller's focus.
	Issue string
	// SinceReview leaves out what the last rejection had already seen, and
	// whatever has come in from the base since.
	SinceReview bool
	// Stat leaves out the patch.
	Stat bool
}

// Diff is submitted code. Pass its Commit in a [Verdict] to judge exactly this.
type Diff struct {
	ID     todo.ID `json:"id"`
	Branch string  `json:"branch,omitempty"`
	// From is the commit that it is compared with, or empty at the start of history.
	From   string     `json:"from"`
	Commit string     `json:"commit"`
	Files  []FileDiff `json:"files"`
	Patch  string     `json:"patch,omitempty"`
}

// FileDiff counts the lines that changed in one file. A binary file has none.
type FileDiff struct {
	Path        string `json:"path"`
	RenamedFrom string `json:"renamed_from,omitempty"`
	Additions   int    `json:"additions"`
	Deletions   int    `json:"deletions"`
}

// Diff returns what was submitted, which is the same from every worktree.
func (r Reviews) Diff(ctx context.Context, req DiffRequest) (Diff, error) {
	type subject struct {
		todo.Issue
		*layout
		rejected string
	}
	s, err := read(ctx, r.p, func(t *txn) (s subject, err error) {
		if s.Issue, err = t.issueOrFocus(req.Issue); err != nil {
			return s, err
		}
		if s.layout = t.layout(); req.SinceReview {
			if s.rejected = lastRejected(t.Entries().Of(s.ID)); s.rejected == "" {
				t.warn("%s has never been rejected, so this is all of it", s.ID)
			}
		}
		return s, r.p.needsGit()
	})
	if err != nil {
		return Diff{}, err
	}
	submitted := s.Submission
	if submitted.Commit == "" {
		return Diff{}, fault.New(fault.WrongStatus, "%s has no submitted commit", s.ID).
			WithHint("its implementer commits, and submits it with: td review %s", s.ID)
	}
	diff := Diff{ID: s.ID, Branch: submitted.Branch, From: submitted.Since, Commit: submitted.Commit, Files: []FileDiff{}}
	var found git.Diff
	if s.rejected == "" {
		found, err = r.p.repo.Diff(ctx, submitted.Since, submitted.Commit)
	} else {
		diff.From = s.rejected
		found, err = r.p.repo.DiffSince(ctx, s.rejected, submitted.Since, submitted.Commit)
	}
	for _, file := range found.Files {
		diff.Files = append(diff.Files, FileDiff(file))
	}
	if !req.Stat {
		diff.Patch = found.Patch
	}
	return diff, err
}

func isRejection(e journal.Entry) bool {
	return e.Type == journal.Reviewed && e.Verdict.Decision == review.Rejected
}

func lastRejected(timeline []journal.Entry) (commit string) {
	for _, e := range slices.Backward(timeline) {
		if isRejection(e) {
			return e.Verdict.Commit
		}
	}
	return ""
}
