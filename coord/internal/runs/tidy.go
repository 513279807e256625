package runs

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/teardown"
	"github.com/tandem/tandem/internal/rules/attempt"
	"github.com/tandem/tandem/todo"
	"github.com/tandem/tandem/workspace"
)

// tidy removes what is left of the issues that a run worked on and that are done: the workspace of one that had
// nothing to land or that a person landed, and whatever a run was killed before removing. It destroys no work.
func (r *Run) tidy(ctx context.Context) error {
	spent, err := engine.Read(ctx, r.p, func(t *engine.Txn) ([]workspace.Workspace, error) {
		return slices.DeleteFunc(t.Workspaces().All(), func(record workspace.Workspace) bool {
			isDone := func(a attempt.Attempt) bool { return isDone(t, a.Issue) }
			return r.p.IsElsewhere(record.Worktree) || !slices.ContainsFunc(t.Attempts().In(record.Worktree), isDone)
		}), nil
	})
	if err != nil {
		return err
	}
	failures := []error{r.p.Repo.RemoveAbandonedTrials(ctx)}
	for _, record := range spent {
		failures = append(failures, r.retire(ctx, record))
	}
	return errors.Join(append(failures, r.deleteSpentBranches(ctx))...)
}

func isDone(t *engine.Txn, id todo.ID) bool {
	issue, _ := t.Issues().Get(id)
	return issue.Approved() && issue.Settled()
}

func (r *Run) retire(ctx context.Context, record workspace.Workspace) error {
	if r.p.IsElsewhere(record.Worktree) {
		return nil
	}
	if r.p.IsGone(record.Worktree) {
		_, err := engine.Write(ctx, r.p, "workspace rm", func(t *engine.Txn) (struct{}, error) {
			teardown.ForgetWorkspace(t, record.Worktree)
			return struct{}{}, nil
		})
		return err
	}
	// Another run may be removing it at this moment, and then it is not found.
	checkout, err := engine.FindCheckout(ctx, r.p, record.Name)
	if err == nil {
		teardown.Retire(ctx, r.p, checkout, false)
	}
	return nil
}

// deleteSpentBranches deletes the branches whose removal was cut short after their workspaces had gone.
func (r *Run) deleteSpentBranches(ctx context.Context) error {
	branches, err := r.p.Repo.IdleBranches(ctx, "td-*")
	if err != nil || len(branches) == 0 {
		return err
	}
	spent, err := engine.Read(ctx, r.p, func(t *engine.Txn) (spent []todo.Issue, _ error) {
		for branch, tip := range branches {
			digits, _, _ := strings.Cut(strings.TrimPrefix(branch, "td-"), "-")
			issue, _ := t.Issues().Get(todo.ID("td-" + digits))
			landedWhole := issue.Landing == todo.Landed && issue.Submission.Commit == tip
			if landedWhole && issue.Submission.Branch == branch && len(t.Attempts().Of(issue.ID)) > 0 {
				spent = append(spent, issue)
			}
		}
		return spent, nil
	})
	for _, issue := range spent {
		// This fails only if another run has just deleted it, or someone has committed to it.
		_ = r.p.Repo.DeleteBranch(ctx, issue.Submission.Branch, issue.Submission.Commit)
	}
	return err
}
