package planning

import (
	"context"

	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/todo"
)

// stackedHere lists the issues that are reserved for the caller's workspace, and that
// wait only for submitted work which the workspace has already. A dependency normally
// blocks an issue because its code would be missing, and here it is not.
func stackedHere(t *engine.Txn, unsettled []todo.Issue) ([]todo.ID, error) {
	var stacked []todo.ID
	for _, issue := range lists.Pointers(unsettled) {
		if issue.Workspace != t.Me.Worktree {
			continue
		}
		// This only saves asking git about issues that could not be handed out anyway.
		startable := issue.Status == todo.Open || issue.Status == todo.InProgress
		if !startable || beingWorkedOn(t, issue) {
			continue
		}
		dependencies := t.LoadIssues(t.UnmetDependencies(issue))
		if len(dependencies) == 0 {
			continue
		}
		present, err := hasSubmissionsOf(t, dependencies)
		if err != nil {
			return nil, err
		}
		if present {
			stacked = append(stacked, issue.ID)
		}
	}
	return stacked, nil
}

// hasSubmissionsOf reports whether some issues are all in review or approved, at
// commits that are in the history of the caller's worktree.
func hasSubmissionsOf(t *engine.Txn, dependencies []todo.Issue) (bool, error) {
	for _, issue := range dependencies {
		submitted := issue.Status == todo.InReview || issue.Approved()
		if !submitted || issue.Submission.Commit == "" {
			return false, nil
		}
		present, err := worktreeHas(t, issue.Submission.Commit)
		if err != nil || !present {
			return false, err
		}
	}
	return true, nil
}

// worktreeHas reports whether a commit is in the history of the caller's worktree.
func worktreeHas(t *engine.Txn, commit string) (bool, error) {
	head, err := t.Head(t.Me.Worktree)
	if err != nil || head.Commit == "" {
		return false, err
	}
	return engine.Fact(t, "ancestor "+commit+head.Commit, func(ctx context.Context) (bool, error) {
		// Git fails on a commit that it has collected as garbage, and such a commit is not here.
		present, _ := t.Project.Repo.IsAncestor(ctx, commit, head.Commit)
		return present, ctx.Err()
	})
}
