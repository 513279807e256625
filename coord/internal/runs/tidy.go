package runs

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/submissions"
	"github.com/tandem/tandem/coord/internal/teardown"
	"github.com/tandem/tandem/internal/rules/attempt"
	"github.com/tandem/tandem/todo"
	"github.com/tandem/tandem/workspace"
)

// Tidy removes what this clone has left of the issues that a run worked on and that are done: the workspace of one
// that had nothing to land or that someone else landed, and whatever a run was killed before removing.
// It destroys no work.
func (r *Run) Tidy(ctx context.Context) error {
	spent, err := engine.Read(ctx, r.p, func(t *engine.Txn) ([]workspace.Workspace, error) {
		return slices.DeleteFunc(t.Workspaces().All(), func(record workspace.Workspace) bool {
			isDone := func(a attempt.Attempt) bool { return isDone(t, a.Issue) }
			return r.p.IsElsewhere(record.Worktree) || !slices.ContainsFunc(t.Attempts().In(record.Worktree), isDone)
		}), nil
	})
	if err != nil {
		return err
	}
	// If another clone landed them, only the remote's base shows that their work is safe.
	baseTip, err := r.fetchBase(ctx, r.p.CurrentWorktree())
	failures := []error{err, r.p.Repo.RemoveAbandonedTrials(ctx), r.releaseCommits(ctx, baseTip)}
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
	if r.p.IsGone(record.Worktree) {
		_, err := engine.Write(ctx, r.p, "workspace rm", func(t *engine.Txn) (struct{}, error) {
			teardown.ForgetWorkspace(t, record.Worktree)
			return struct{}{}, nil
		})
		return err
	}
	// Another run may be removing it at this moment, and then it is not found.
	checkout, err := engine.FindCheckout(ctx, r.p, cmp.Or(r.p.RootOf(record.Worktree), record.Name))
	if err == nil {
		teardown.Retire(ctx, r.p, checkout, false)
	}
	return nil
}

// releaseCommits deletes the refs that kept the submissions of landed issues alive. A landing does that only in its
// own clone.
func (r *Run) releaseCommits(ctx context.Context, baseTip string) error {
	groups, err := r.p.Repo.KeptIn(ctx, baseTip)
	if err != nil || len(groups) == 0 {
		return err
	}
	needless, err := engine.Read(ctx, r.p, func(t *engine.Txn) (map[string][]string, error) {
		needless := map[string][]string{}
		for _, group := range groups {
			issue, _ := t.Issues().Get(todo.ID(path.Base(group)))
			if issue.Landing != todo.Landed || group != submissions.SubmittedRefs(issue.ID) {
				continue
			}
			for _, record := range t.Issues().Submissions(issue.ID) {
				needless[group] = append(needless[group], record.Commit)
			}
		}
		return needless, nil
	})
	for group, commits := range needless {
		_ = r.p.Repo.StopKeeping(ctx, group, commits) // A ref too many does no harm.
	}
	return err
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
