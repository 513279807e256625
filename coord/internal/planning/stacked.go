package planning

import (
	"context"
	"slices"

	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/todo"
)

// stackedHere picks the issues that are kept for the caller's workspace and that
// wait only for submitted work which the workspace has already. A dependency blocks
// an issue because its code would be missing, and here it is not.
func stackedHere(t *engine.Txn, unsettled []todo.Issue) ([]*todo.Issue, error) {
	var stacked []*todo.Issue
	for _, issue := range lists.Pointers(unsettled) {
		if issue.Workspace != t.Me.Worktree || !handedOut(issue, t.Today()) || !unattended(t, issue) {
			continue
		}
		dependencies := t.LoadIssues(t.UnmetDependencies(issue))
		if len(dependencies) == 0 || len(t.Holdbacks().Of(issue)) > 0 {
			continue
		}
		present, err := hasSubmissionsOf(t, dependencies)
		if err != nil {
			return nil, err
		}
		if present {
			stacked = append(stacked, issue)
		}
	}
	slices.SortFunc(stacked, todo.ByUrgency)
	return stacked, nil
}

// hasSubmissionsOf reports whether some issues are all in review or approved, at
// commits that are in the history of the caller's worktree.
func hasSubmissionsOf(t *engine.Txn, issues []todo.Issue) (bool, error) {
	for _, issue := range issues {
		commit := issue.Submission.Commit
		submitted := issue.Status == todo.InReview || issue.Approved()
		if commit == "" || !submitted {
			return false, nil
		}
		at, err := t.Head(t.Me.Worktree)
		if err != nil || at.Commit == "" {
			return false, err
		}
		present, err := engine.Fact(t, "ancestor "+commit+at.Commit, func(ctx context.Context) (bool, error) {
			present, _ := t.Project.Repo.IsAncestor(ctx, commit, at.Commit) // a commit that git has lost is not here
			return present, ctx.Err()
		})
		if err != nil || !present {
			return false, err
		}
	}
	return true, nil
}
