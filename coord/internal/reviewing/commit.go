package reviewing

import (
	"context"
	"fmt"
	"slices"

	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/submissions"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// This file ties a review to exact code: what may be submitted, and whether it
// is still what its branch holds when it is approved.

// requireCommitted refuses to submit a workspace's issue with work left out. Elsewhere
// the files may be someone else's, so it only warns. An issue that was worked on in a
// workspace is linked to it from here on.
func requireCommitted(t *engine.Txn, issue *todo.Issue) error {
	id := issue.Claim.Worktree
	if id != session.MainWorktree && t.Workspaces().Has(id) && t.Project.RootOf(id) != "" {
		issue.Workspace = id
	}
	at, err := t.Snapshot(id)
	if err != nil || len(at.Dirty) == 0 {
		return err
	}
	if issue.Workspace != id {
		t.Warn("the review of %s is of a commit, and leaves out what is uncommitted: %s",
			issue.ID, lists.JoinFirst(5, at.Dirty, ", "))
		return nil
	}
	return fault.New(fault.UncommittedWork, "%s has uncommitted work in %s: %s",
		issue.ID, t.Project.RootOf(id), lists.JoinFirst(5, at.Dirty, ", ")).
		WithHint("a review is of a commit, so commit it all, then: td review %s", issue.ID)
}

// checkSubmission checks the code that an approval is about to name. It marks an issue
// that has something to land, and returns the submitted files that have changed since.
func checkSubmission(t *engine.Txn, issue *todo.Issue) (changed []string, err error) {
	submitted := issue.Submission
	if t.Project.Repo == nil || submitted.Commit == "" {
		return nil, nil
	}
	if err := submissions.RequireNoOwnCommits(t, issue); err != nil {
		return nil, err
	}
	if issue.Workspace != "" {
		err = requireFresh(t, issue)
	} else {
		changed, err = changedSinceSubmission(t, issue)
	}
	if err != nil {
		return nil, err
	}
	if len(changed) > 0 {
		t.Warn("%s is approved as of %.7s; changed since: %s", issue.ID, submitted.Commit, lists.JoinFirst(5, changed, ", "))
	}
	if !submissions.Lands(issue, submitted.Worktree) {
		return changed, nil
	}
	waits, err := t.BaseLacks(submitted.Worktree, submitted.Commit)
	if err != nil {
		return nil, err
	}
	if waits {
		issue.Landing = todo.AwaitsLanding
	}
	return changed, submissions.KeepUntilLanded(t, issue)
}

// warnIfReplaced tells an approver who may have read an earlier submission, one
// that got no verdict, that it is not the one approved.
func warnIfReplaced(t *engine.Txn, issue *todo.Issue) {
	for _, e := range slices.Backward(t.Entries().Of(issue.ID)) {
		switch {
		case e.Type == journal.Reviewed:
			return
		case e.Type == journal.Submitted && e.Git.Commit != issue.Submission.Commit:
			t.Warn("%s is approved at %.7s, which replaced %.7s in review; if you read only that: td reopen %s",
				issue.ID, issue.Submission.Commit, e.Git.Commit, issue.ID)
			return
		}
	}
}

// requireFresh refuses a submission whose branch has moved, unless it has only
// grown by another issue's commits, or has only caught up with its base.
func requireFresh(t *engine.Txn, issue *todo.Issue) error {
	submitted := issue.Submission
	tip, err := t.TipOf(issue)
	if err != nil || tip.Commit == "" || tip.Commit == submitted.Commit {
		return err
	}
	neighbours := engine.IssuesIn(submitted.Worktree, t.Issues().Unsettled())
	followed := slices.ContainsFunc(neighbours, func(next todo.Issue) bool { return next.Follows(issue) })
	if followed {
		grown, err := engine.Fact(t, "grown "+submitted.Commit+tip.Commit, func(ctx context.Context) (bool, error) {
			return t.Project.Repo.IsAncestor(ctx, submitted.Commit, tip.Commit)
		})
		if grown || err != nil {
			return err
		}
	}
	caughtUp, err := submissions.OnlyCaughtUp(t, issue, tip.Commit)
	if caughtUp || err != nil {
		return err
	}
	return fault.New(fault.StaleSubmission, "%s was submitted at %.7s, and its branch has since moved to %.7s",
		issue.ID, submitted.Commit, tip.Commit).
		WithHint("its implementer submits it again with: td review %s", issue.ID)
}

func changedSinceSubmission(t *engine.Txn, issue *todo.Issue) ([]string, error) {
	submitted := issue.Submission
	w, ok := t.Project.PresentWorktree(submitted.Worktree)
	if !ok || submitted.Since == submitted.Commit {
		return nil, nil
	}
	key := fmt.Sprint("changed since ", w.ID, submitted.Since, submitted.Commit)
	return engine.Fact(t, key, func(ctx context.Context) ([]string, error) {
		files, err := t.Project.Repo.ChangedFiles(ctx, submitted.Since, submitted.Commit)
		if err != nil {
			return nil, err
		}
		since, err := t.Project.Repo.ChangesSince(ctx, w, submitted.Commit)
		return slices.DeleteFunc(since.Files, func(file string) bool {
			_, found := slices.BinarySearch(files, file)
			return !found
		}), err
	})
}
