package reviewing

import (
	"context"
	"fmt"
	"slices"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/submissions"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// This file checks that what is approved is the code that the reviewer has read.
// It gathers the facts for the rules in package review.

// requireSubmittedCommit refuses a verdict that names a commit other than the submitted one.
func requireSubmittedCommit(issue *todo.Issue, verdict api.Verdict) error {
	if issue.Submission.MatchesCommit(verdict.Commit) {
		return nil
	}
	return fault.New(fault.StaleSubmission, "%s was last submitted at commit %.12s, not %.12s",
		issue.ID, issue.Submission.Commit, verdict.Commit).
		WithHint("read it again with: td diff %s", issue.ID)
}

// checkSubmission checks the code that is about to be approved. In a workspace, a stale
// submission is refused. Elsewhere later commits may be anyone's, so it only warns of
// the submitted files that have changed since, and returns them.
func checkSubmission(t *engine.Txn, issue *todo.Issue) (changed []string, err error) {
	if !hasCommit(t, issue) {
		return nil, nil
	}
	if err := t.RequireSubmitted(issue); err != nil {
		return nil, err
	}
	if err := submissions.RequireNoOwnCommits(t, issue); err != nil {
		return nil, err
	}
	if issue.Workspace != "" {
		return nil, refuseIfStale(t, issue)
	}
	changed, err = changedSinceSubmission(t, issue.Submission)
	if err != nil {
		return nil, err
	}
	if len(changed) > 0 {
		t.Warn("%s is approved as of %.7s; changed since: %s",
			issue.ID, issue.Submission.Commit, lists.JoinFirst(filesNamed, changed, ", "))
	}
	return changed, nil
}

// hasCommit reports whether an issue was submitted at a commit that git can be asked about.
func hasCommit(t *engine.Txn, issue *todo.Issue) bool {
	submitted := issue.Submission
	neverPushed := submitted.Empty() && t.Project.IsElsewhere(submitted.Worktree)
	return t.Project.Repo != nil && submitted.Commit != "" && !neverPushed
}

// refuseIfStale refuses a submission whose branch has changed since, and names the way out.
func refuseIfStale(t *engine.Txn, issue *todo.Issue) error {
	tip, err := t.TipOf(issue)
	if err != nil {
		return err
	}
	stale, err := submissions.StaleAt(t, issue, tip.Commit)
	if err != nil || !stale {
		return err
	}
	next := fmt.Sprint("its implementer submits it again with: td review ", issue.ID)
	if t.Me.Actor.Kind == session.Terminal {
		next += fmt.Sprintf("; or do that for them, and read it again: td review %s --on-behalf", issue.ID)
	}
	return fault.New(fault.StaleSubmission, "%s was submitted at %.7s, and its branch has since moved to %.7s",
		issue.ID, issue.Submission.Commit, tip.Commit).WithHint("%s", next)
}

// changedSinceSubmission lists the files that a submission changed, and that have changed again in its worktree.
func changedSinceSubmission(t *engine.Txn, submitted review.Submission) ([]string, error) {
	worktree, present := t.Project.PresentWorktree(submitted.Worktree)
	if !present || submitted.Empty() {
		return nil, nil
	}
	key := fmt.Sprint("changed since ", worktree.ID, submitted.Since, submitted.Commit)
	return engine.Fact(t, key, func(ctx context.Context) ([]string, error) {
		covered, err := t.Project.Repo.ChangedFiles(ctx, submitted.Since, submitted.Commit)
		if err != nil {
			return nil, err
		}
		later, err := t.Project.Repo.ChangesSince(ctx, worktree, submitted.Commit)
		if err != nil {
			return nil, err
		}
		return slices.DeleteFunc(later.Files, func(file string) bool {
			_, isCovered := slices.BinarySearch(covered, file)
			return !isCovered
		}), nil
	})
}

// warnIfReplaced warns an approver that the work was submitted twice with no verdict
// in between. The approver may have read only the earlier commit.
func warnIfReplaced(t *engine.Txn, issue *todo.Issue) {
	for _, entry := range slices.Backward(t.Entries().Of(issue.ID)) {
		if entry.Type == journal.Reviewed {
			return
		}
		if entry.Type == journal.Submitted && entry.Git.Commit != issue.Submission.Commit {
			t.Warn("%s is approved at %.7s, which replaced %.7s in review; if you read only that: td reopen %s",
				issue.ID, issue.Submission.Commit, entry.Git.Commit, issue.ID)
			return
		}
	}
}
