package runs

import (
	"context"
	"fmt"
	"slices"

	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/internal/rules/attempt"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// This file finds what reached a base with no landing. An agent that may run git can move any branch, and so can a
// person during a run, so a run can neither prevent that nor undo it. It blames an issue only for the commits that
// were made in the issue's own workspace, and lists every other move in its summary.

// tipsOf lists the commits that a base is at: its own, and its upstream's, to which a worker could push.
func tipsOf(base engine.Base) []string {
	return lists.Distinct([]string{base.Local, base.Upstream.Tip})
}

// blockIfOnBase ends an attempt, and blocks its issue, if the base has gained commits of the issue's workspace since
// worker began. Nobody has approved those, and only a person can say whether they stay.
func blockIfOnBase(t *engine.Txn, issue *todo.Issue, a *attempt.Attempt, worker attempt.Attempt) error {
	if issue.Status == todo.Closed || issue.Deleted() {
		return nil
	}
	branch, commits, err := gainedFromWorkspace(t, worker)
	if err != nil {
		return err
	}
	// The workspace may be shared with an issue that has landed meanwhile.
	commits = slices.DeleteFunc(commits, func(commit string) bool {
		owners := t.LoadIssues(t.Issues().WithCommit(commit))
		return slices.ContainsFunc(lists.Pointers(owners), (*todo.Issue).Approved)
	})
	if len(commits) == 0 {
		return nil
	}
	for i, commit := range commits {
		commits[i] = text.ShortCommit(commit)
	}
	a.Outcome = attempt.Unreviewed
	a.Reason = fmt.Sprintf("%s has work of its that nobody approved (%s); revert that or keep it, then: td unblock %s",
		branch, lists.JoinFirst(5, commits, ", "), issue.ID)
	if issue.Status == todo.InReview {
		if err := sendBack(t, issue, a.Reason); err != nil {
			return err
		}
	}
	issue.Block()
	t.RecordText(issue, journal.Blocker, a.Reason)
	t.Save(issue)
	return nil
}

// gainedFromWorkspace lists the commits that were made in a worker's workspace, and that its base has gained since the
// worker began. It starts git only if there are such commits and the base has moved.
func gainedFromWorkspace(t *engine.Txn, worker attempt.Attempt) (branch string, commits []string, err error) {
	workspace, present := t.Project.PresentWorktree(worker.Worktree)
	if !present || len(worker.BaseTips) == 0 {
		return "", nil, nil
	}
	layout, repo := t.Layout(), t.Project.Repo
	type gain struct {
		branch  string
		commits []string
	}
	found, err := engine.Fact(t, "gained from "+worker.Key(), func(ctx context.Context) (gain, error) {
		made := repo.MadeIn(workspace)
		base, err := layout.Base(ctx, worker.Worktree)
		if err != nil || len(made) == 0 || slices.Equal(tipsOf(base), worker.BaseTips) {
			return gain{}, err
		}
		// This fails if the base was rewritten and git has dropped its old tip. That must not keep the attempt open.
		gained, _ := repo.Parents(ctx, tipsOf(base), worker.BaseTips...)
		return gain{base.Branch, slices.DeleteFunc(made, func(commit string) bool { return gained[commit] == nil })}, nil
	})
	return found.branch, slices.Clone(found.commits), err
}

// BaseMoves lists how the project's base has been moved during the run other than by a landing, oldest first.
func (r *Run) BaseMoves(ctx context.Context) ([]string, error) {
	moves, err := r.p.Repo.MovesByOthers(ctx, r.base.Branch, r.base.Local)
	for i, move := range moves {
		moves[i] = r.base.Branch + " moved to " + move
	}
	return moves, err
}
