package issues

import (
	"context"
	"fmt"

	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// warnOfMissingDependencies tells whoever starts an issue that something it depends
// on has landed, but is not in the issue's worktree yet.
func warnOfMissingDependencies(t *engine.Txn, issue *todo.Issue) error {
	if t.Project.Repo == nil {
		return nil
	}
	worktree := issue.Claim.Worktree
	for _, dependency := range t.LoadIssues(issue.DependsOn) {
		if dependency.Landing != todo.Landed {
			continue
		}
		branch, err := branchToMerge(t, worktree, &dependency)
		if err != nil {
			return err
		}
		if branch != "" {
			t.Warn("%s depends on %s, whose code is not in %s yet: merge %s first",
				issue.ID, dependency.ID, t.Project.RootOf(worktree), branch)
		}
	}
	return nil
}

// branchToMerge names the branch that a worktree must merge to get a landed issue's
// work: its base or that base's upstream. It is empty if the worktree has the work already.
func branchToMerge(t *engine.Txn, worktree session.Worktree, landed *todo.Issue) (string, error) {
	commit, landedAs := landed.Submission.Commit, t.LandedAs(landed)
	head, err := t.Head(worktree)
	if err != nil {
		return "", err
	}
	layout := t.Layout()
	key := fmt.Sprint("branch to merge ", worktree, head.Commit, commit)
	return engine.Fact(t, key, func(ctx context.Context) (string, error) {
		// The answer is only advice, so an error from git does not fail the command.
		base, _ := layout.Base(ctx, worktree)
		name, tip := base.Name(), base.Tip
		if base.WhereIs(ctx, layout.Repo, landedAs) == engine.OnlyUpstream {
			name, tip = base.Upstream.Name, base.Upstream.Tip
		}
		upToDate, _ := layout.Repo.IsAncestor(ctx, tip, head.Commit)
		hasChanges, err := layout.Repo.Holds(ctx, git.Base{Tip: head.Commit}, commit)
		missing := err == nil && !hasChanges && !upToDate
		if missing {
			return name, nil
		}
		return "", nil
	})
}
