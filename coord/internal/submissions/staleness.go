package submissions

import (
	"context"
	"fmt"
	"strings"

	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/todo"
)

// IsStale reports whether an issue in review can no longer be approved, because its workspace's branch has changed.
// It starts no git if the branch has not moved.
func IsStale(t *engine.Txn, issue *todo.Issue) (bool, error) {
	inWorkspace := t.Project.Repo != nil && issue.Workspace != ""
	if issue.Status != todo.InReview || issue.Submission.Commit == "" || !inWorkspace {
		return false, nil
	}
	tip, err := t.TipOf(issue)
	if err != nil {
		return false, err
	}
	return StaleAt(t, issue, tip.Commit)
}

// StaleAt applies [review.Submission.Stale] to a branch that is at tip. Each fact costs more git calls than the one
// before, so it stops at the first that clears the submission.
func StaleAt(t *engine.Txn, issue *todo.Issue, tip string) (stale bool, err error) {
	submitted := issue.Submission
	branch := review.BranchState{Tip: tip}
	if !submitted.Stale(branch) {
		return false, nil
	}
	if err := t.RequireWork(issue.ID, submitted.Worktree, tip); err != nil {
		return false, err
	}
	branch.GrewForNextIssue, err = grewForNextIssue(t, issue, tip)
	if err != nil || !submitted.Stale(branch) {
		return false, err
	}
	branch.OnlyCaughtUp, err = sameChange(t, issue, tip)
	return submitted.Stale(branch), err
}

// grewForNextIssue reports whether a branch has only gained the commits of an issue that follows this one. That issue
// may have begun after the branch had caught up with its base.
func grewForNextIssue(t *engine.Txn, issue *todo.Issue, tip string) (bool, error) {
	submitted := issue.Submission
	for _, next := range engine.IssuesIn(submitted.Worktree, t.Issues().UnderWay()) {
		from := submitted.Commit
		follows := next.Follows(issue)
		beganLater := next.ID != issue.ID && next.Claim.Commit != "" && next.Claim.At.After(submitted.At)
		if !follows && beganLater {
			from = next.Claim.Commit
			caughtUp, err := sameChange(t, issue, from)
			if err != nil {
				return false, err
			}
			follows = caughtUp
		}
		if !follows {
			continue
		}
		grown, err := IsAncestor(t, from, tip)
		if grown || err != nil {
			return grown, err
		}
	}
	return false, nil
}

// sameChange reports whether a branch has come to tip only by taking in its base, or the work that it is stacked on.
func sameChange(t *engine.Txn, issue *todo.Issue, tip string) (bool, error) {
	caughtUp, err := OnlyCaughtUp(t, issue, tip)
	if caughtUp || err != nil {
		return caughtUp, err
	}
	return rebasedWithItsStack(t, issue, tip)
}

// rebasedWithItsStack covers a rebase that copied the work below the submission too. The branch then has exactly the
// files that the submitted commit would give on the newer base.
func rebasedWithItsStack(t *engine.Txn, issue *todo.Issue, tip string) (bool, error) {
	repo, commit := t.Project.Repo, issue.Submission.Commit
	base, err := MergeTarget(t, issue, issue.Submission)
	if err != nil || base.Tip == "" {
		return false, err
	}
	return engine.Fact(t, fmt.Sprintln("same files", base.Base, commit, tip), func(ctx context.Context) (bool, error) {
		fork, err := repo.ForkPoint(ctx, tip, base.Tip)
		if err != nil || fork == "" {
			return false, err
		}
		sameBase, err := repo.IsAncestor(ctx, fork, commit)
		if err != nil || sameBase {
			return false, err
		}
		then := base.Base
		then.Tip = fork
		merge, err := repo.PreviewMerge(ctx, then, commit)
		if err != nil || len(merge.Conflicts) > 0 {
			return false, err
		}
		tree, err := repo.TreeOf(ctx, tip)
		return tree == merge.Tree, err
	})
}

// IsAncestor reports whether a commit is in the history of a tip.
func IsAncestor(t *engine.Txn, commit, tip string) (bool, error) {
	return engine.Fact(t, "grown "+commit+tip, func(ctx context.Context) (bool, error) {
		return t.Project.Repo.IsAncestor(ctx, commit, tip)
	})
}

// LooksStale is IsStale for a list or a briefing. It works the answer out once for each state of the branch.
func LooksStale(t *engine.Txn, issue *todo.Issue) (bool, error) {
	if issue.Status != todo.InReview || issue.Workspace == "" {
		return false, nil
	}
	submitted := issue.Submission
	tip, err := t.TipOf(issue)
	if err != nil || !submitted.Stale(review.BranchState{Tip: tip.Commit}) {
		return false, err
	}
	base, err := BaseOf(t, submitted.Worktree)
	if err != nil {
		return false, err
	}
	var key strings.Builder
	fmt.Fprintln(&key, "stale", submitted.Commit, submitted.Since, tip.Commit, base.Tip)
	for _, other := range t.Issues().UnderWay() {
		// The answer also depends on the issues that share the branch, and on what it may be stacked on.
		if engine.WorktreeOf(&other) == submitted.Worktree || other.Submission.Commit != "" {
			fmt.Fprintln(&key, other.ID, other.Status, other.Claim.Commit, other.Submission.Commit)
		}
	}
	return engine.Memoised(t, key.String(), func() (bool, error) { return IsStale(t, issue) })
}

// Includes lists the other unfinished issues whose commits an issue's diff shows. It cannot land before they are
// approved too. It runs no git.
func Includes(t *engine.Txn, issue *todo.Issue) []todo.ID {
	records := t.Issues().Submissions(issue.ID)
	present := PresentRecord(issue, records)
	if present < 0 {
		return nil
	}
	var included []todo.ID
	for _, other := range t.LoadIssues(otherOwners(issue.ID, records[present].Owners)) {
		if !other.Settled() {
			included = append(included, other.ID)
		}
	}
	return included
}
