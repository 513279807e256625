package issues

import (
	"context"
	"fmt"

	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/todo"
)

// warnIfBehind tells whoever starts an issue that its worktree is older than the
// landing of something that it depends on.
func warnIfBehind(t *engine.Txn, issue *todo.Issue) error {
	for _, dependency := range t.LoadIssues(issue.DependsOn) {
		if dependency.Landing != todo.Landed || t.Project.Repo == nil {
			continue
		}
		id, commit, l := issue.Claim.Worktree, dependency.Submission.Commit, t.Layout()
		at, err := t.Head(id)
		if err != nil {
			return err
		}
		// This is only advice, so history that cannot be read gives none.
		source, err := engine.Fact(t, fmt.Sprint("behind ", id, at.Commit, commit), func(ctx context.Context) (string, error) {
			b, _ := l.Base(ctx, id)
			current, _ := l.Repo.IsAncestor(ctx, b.Tip, at.Commit)
			if held, err := l.Repo.Holds(ctx, git.Base{Tip: at.Commit}, commit); err == nil && !held && !current {
				return b.Branch, nil
			}
			return "", nil
		})
		if err != nil {
			return err
		} else if source != "" {
			t.Warn("%s depends on %s, whose code is not in %s yet: merge %s first", issue.ID, dependency.ID, t.Project.RootOf(id), source)
		}
	}
	return nil
}
