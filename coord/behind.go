package coord

import (
	"context"
	"fmt"

	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/todo"
)

// warnIfBehind tells whoever starts an issue that its worktree is older than the
// landing of something that it depends on.
func (t *txn) warnIfBehind(issue *todo.Issue) error {
	for _, dependency := range t.load(issue.DependsOn) {
		if dependency.Landing != todo.Landed || t.p.repo == nil {
			continue
		}
		id, commit, l := issue.Claim.Worktree, dependency.Submission.Commit, t.layout()
		at, err := t.head(id)
		if err != nil {
			return err
		}
		// This is only advice, so history that cannot be read gives none.
		source, err := fact(t, fmt.Sprint("behind ", id, at.Commit, commit), func(ctx context.Context) (string, error) {
			b, _ := l.base(ctx, id)
			current, _ := l.repo.IsAncestor(ctx, b.Tip, at.Commit)
			if held, err := l.repo.Holds(ctx, git.Base{Tip: at.Commit}, commit); err == nil && !held && !current {
				return b.branch, nil
			}
			return "", nil
		})
		if err != nil {
			return err
		} else if source != "" {
			t.warn("%s depends on %s, whose code is not in %s yet: merge %s first", issue.ID, dependency.ID, t.p.root(id), source)
		}
	}
	return nil
}
