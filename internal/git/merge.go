package git

import (
	"context"
	"errors"
)

// Base is the tip of a branch that work lands on.
type Base struct {
	Tip string
	// Squashed is a commit whose changes the branch has, though not its history.
	// Work that builds on it is merged as if the branch had both.
	Squashed string
}

// Merge is the result of a three-way merge, made without a worktree or an index.
type Merge struct {
	Tree      string
	Conflicts []string
	// Empty reports that the merge would change nothing: the base has the work
	// already, whether it was merged, rebased or squashed.
	Empty bool
}

// Merge merges commit into base as `git merge` would, and moves no ref. It refuses
// a commit that has no history in common with the base.
func (r *Repo) Merge(ctx context.Context, base Base, commit string) (Merge, error) {
	merge, err := r.mergeInto(ctx, r.shared(), base, commit)
	if err != nil || len(merge.Conflicts) == 0 {
		return merge, err
	}
	// Git merges two bumps of a submodule only if the main worktree's clone of it has
	// both commits, and one of them may still be in a workspace alone.
	kept, err := r.keepSubmoduleCommits(ctx, r.mainClone(), base.Tip, commit)
	if err != nil || len(kept) == 0 {
		return merge, err
	}
	return r.mergeInto(ctx, r.shared(), base, commit)
}

// Holds reports whether base is known to have all the changes of commit. It writes
// nothing to the repository.
func (r *Repo) Holds(ctx context.Context, base Base, commit string) (bool, error) {
	if commit == base.Squashed {
		return true, nil
	}
	merged, err := r.IsAncestor(ctx, commit, base.Tip)
	if err != nil || merged {
		return merged, err
	}
	s, err := r.newScratch()
	if err != nil {
		return false, err
	}
	defer s.remove()
	merge, err := r.mergeInto(ctx, s.git, base, commit)
	if errors.Is(err, errNoForkPoint) {
		return false, nil
	}
	return merge.Empty, err
}

func (r *Repo) mergeInto(ctx context.Context, git command, base Base, commit string) (Merge, error) {
	ours, err := git.mergeTarget(ctx, base)
	if err != nil {
		return Merge{}, err
	}
	m, err := r.newMerger(ctx, git, base.Tip)
	if err != nil {
		return Merge{}, err
	}
	defer m.close()
	merge, err := m.merge(ctx, ours, commit)
	if err != nil || len(merge.Conflicts) > 0 {
		return merge, err
	}
	tree, err := git.treeOf(ctx, base.Tip)
	merge.Empty = tree == merge.Tree
	return merge, err
}

// mergeTarget is the commit to merge into. If the base has squashed work, that is a commit with the base's files
// and the squashed commit as a second parent, so that git does not apply the same changes twice.
func (c command) mergeTarget(ctx context.Context, base Base) (string, error) {
	if base.Squashed == "" {
		return base.Tip, nil
	}
	return c.throwawayCommit(ctx, base.Tip+"^{tree}", base.Tip, base.Squashed)
}
