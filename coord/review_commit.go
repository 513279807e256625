package coord

import (
	"context"
	"fmt"
	"slices"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// This file ties a review to exact code: what may be submitted, and whether it
// is still what its branch holds when it is approved.

// requireCommitted refuses to submit a workspace's issue with work left out. Elsewhere
// the files may be someone else's, so it only warns. An issue that was worked on in a
// workspace is linked to it from here on.
func (t *txn) requireCommitted(issue *todo.Issue) error {
	id := issue.Claim.Worktree
	if id != session.MainWorktree && t.Workspaces().Has(id) && t.p.root(id) != "" {
		issue.Workspace = id
	}
	at, err := t.snapshot(id)
	if err != nil || len(at.Dirty) == 0 {
		return err
	}
	if issue.Workspace != id {
		t.warn("the review of %s is of a commit, and leaves out what is uncommitted: %s",
			issue.ID, joinFirst(5, at.Dirty, ", "))
		return nil
	}
	return fault.New(fault.UncommittedWork, "%s has uncommitted work in %s: %s",
		issue.ID, t.p.root(id), joinFirst(5, at.Dirty, ", ")).
		WithHint("a review is of a commit, so commit it all, then: td review %s", issue.ID)
}

// lands reports whether an issue's code has to be merged before others have it.
// Work in the main checkout is where everyone looks already.
func lands(issue *todo.Issue, from session.Worktree) bool {
	return issue.Workspace != "" || from != session.MainWorktree
}

// checkSubmission checks the code that an approval is about to name. It marks an issue
// that has something to land, and returns the submitted files that have changed since.
func (t *txn) checkSubmission(issue *todo.Issue) (changed []string, err error) {
	submitted := issue.Submission
	if t.p.repo == nil || submitted.Commit == "" {
		return nil, nil
	}
	if err := t.requireNoOwnCommits(issue); err != nil {
		return nil, err
	}
	if issue.Workspace != "" {
		err = t.requireFresh(issue)
	} else {
		changed, err = t.changedSinceSubmission(issue)
	}
	if err != nil {
		return nil, err
	}
	if len(changed) > 0 {
		t.warn("%s is approved as of %.7s; changed since: %s", issue.ID, submitted.Commit, joinFirst(5, changed, ", "))
	}
	if !lands(issue, submitted.Worktree) {
		return changed, nil
	}
	waits, err := t.unmerged(submitted.Worktree, submitted.Commit)
	if err != nil {
		return nil, err
	}
	if waits {
		issue.Landing = todo.AwaitsLanding
	}
	return changed, t.keepUntilLanded(issue)
}

// warnIfReplaced tells an approver who may have read an earlier submission, one
// that got no verdict, that it is not the one approved.
func (t *txn) warnIfReplaced(issue *todo.Issue) {
	for _, e := range slices.Backward(t.Entries().Of(issue.ID)) {
		switch {
		case e.Type == journal.Reviewed:
			return
		case e.Type == journal.Submitted && e.Git.Commit != issue.Submission.Commit:
			t.warn("%s is approved at %.7s, which replaced %.7s in review; if you read only that: td reopen %s",
				issue.ID, issue.Submission.Commit, e.Git.Commit, issue.ID)
			return
		}
	}
}

// unmerged reports whether a worktree has a base, and that base lacks a commit.
func (t *txn) unmerged(id session.Worktree, commit string) (bool, error) {
	l := t.layout()
	return fact(t, fmt.Sprint("unmerged ", id, commit), func(ctx context.Context) (bool, error) {
		b, err := l.base(ctx, id)
		if err != nil || b.Tip == "" || commit == "" {
			return false, err
		}
		merged, err := l.repo.IsAncestor(ctx, commit, b.Tip)
		return !merged, err
	})
}

// requireFresh refuses a submission whose branch has moved, unless it has only
// grown by another issue's commits, or has only caught up with its base.
func (t *txn) requireFresh(issue *todo.Issue) error {
	submitted := issue.Submission
	tip, err := t.tipOf(issue)
	if err != nil || tip.Commit == "" || tip.Commit == submitted.Commit {
		return err
	}
	neighbours := issuesIn(submitted.Worktree, t.Issues().Unsettled())
	followed := slices.ContainsFunc(neighbours, func(next todo.Issue) bool { return next.Follows(issue) })
	if followed {
		grown, err := fact(t, "grown "+submitted.Commit+tip.Commit, func(ctx context.Context) (bool, error) {
			return t.p.repo.IsAncestor(ctx, submitted.Commit, tip.Commit)
		})
		if grown || err != nil {
			return err
		}
	}
	caughtUp, err := t.onlyCaughtUp(issue, tip.Commit)
	if caughtUp || err != nil {
		return err
	}
	return fault.New(fault.StaleSubmission, "%s was submitted at %.7s, and its branch has since moved to %.7s",
		issue.ID, submitted.Commit, tip.Commit).
		WithHint("its implementer submits it again with: td review %s", issue.ID)
}

// tipOf is where the branch that an issue was submitted from is now, if it still exists.
func (t *txn) tipOf(issue *todo.Issue) (journal.Snapshot, error) {
	branch := issue.Submission.Branch
	if branch == "" || t.p.repo == nil {
		return t.head(issue.Submission.Worktree)
	}
	return fact(t, "tip "+branch, func(ctx context.Context) (journal.Snapshot, error) {
		commit, err := t.p.repo.BranchTip(ctx, branch)
		return journal.Snapshot{Branch: branch, Commit: commit}, err
	})
}

func (t *txn) changedSinceSubmission(issue *todo.Issue) ([]string, error) {
	submitted := issue.Submission
	w, ok := t.p.checkout(submitted.Worktree)
	if !ok || submitted.Since == submitted.Commit {
		return nil, nil
	}
	key := fmt.Sprint("changed since ", w.ID, submitted.Since, submitted.Commit)
	return fact(t, key, func(ctx context.Context) ([]string, error) {
		files, err := t.p.repo.ChangedFiles(ctx, submitted.Since, submitted.Commit)
		if err != nil {
			return nil, err
		}
		since, err := t.p.repo.ChangesSince(ctx, w, submitted.Commit)
		return slices.DeleteFunc(since.Files, func(file string) bool {
			_, found := slices.BinarySearch(files, file)
			return !found
		}), err
	})
}
