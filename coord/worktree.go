package coord

import (
	"context"
	"path/filepath"

	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
)

// here is the worktree that the caller is in.
func (p *Project) here() session.Worktree {
	if p.repo == nil || p.repo.Here.ID == "" {
		return session.MainWorktree
	}
	return session.Worktree(p.repo.Here.ID)
}

// checkout finds a worktree whose files are there.
func (p *Project) checkout(id session.Worktree) (git.Worktree, bool) {
	if p.repo == nil {
		return git.Worktree{}, false
	}
	w, ok := p.repo.Worktree(string(id))
	return w, ok && !w.Missing
}

// root is where a worktree's files are, or "" if they are gone.
func (p *Project) root(id session.Worktree) string {
	if p.repo == nil && id == session.MainWorktree {
		return filepath.Dir(p.store.Dir)
	}
	if w, ok := p.checkout(id); ok {
		return w.Root
	}
	return ""
}

// branch is what the caller's worktree has checked out, or "" if detached.
func (p *Project) branch(ctx context.Context) (string, error) {
	if w, ok := p.checkout(p.here()); ok {
		return p.repo.Branch(ctx, w)
	}
	return "", nil
}

// head is a worktree's branch and commit, both empty where there is no git.
func (t *txn) head(id session.Worktree) (journal.Snapshot, error) {
	return fact(t, "head "+string(id), func(ctx context.Context) (at journal.Snapshot, err error) {
		w, ok := t.p.checkout(id)
		if !ok {
			return at, nil
		}
		if at.Branch, err = t.p.repo.Branch(ctx, w); err != nil {
			return at, err
		}
		at.Commit, err = t.p.repo.Head(ctx, w)
		return at, err
	})
}

// snapshot is head, with the files that are not committed.
func (t *txn) snapshot(id session.Worktree) (journal.Snapshot, error) {
	at, err := t.head(id)
	if err != nil {
		return at, err
	}
	at.Dirty, err = fact(t, "dirty "+string(id), func(ctx context.Context) ([]string, error) {
		if w, ok := t.p.checkout(id); ok {
			return t.p.repo.DirtyFiles(ctx, w)
		}
		return nil, nil
	})
	return at, err
}

// rootsFrom lists the roots of the worktrees, with one of them first.
func (p *Project) rootsFrom(first session.Worktree) []string {
	all, _ := p.roots() // without the others, the first is still of use
	return append([]string{p.root(first)}, all...)
}

// roots lists the directories of the project's worktrees, those that are gone too.
func (p *Project) roots() ([]string, error) {
	if p.repo == nil {
		return []string{p.root(session.MainWorktree)}, nil
	}
	worktrees, err := p.repo.Worktrees()
	var roots []string
	for _, w := range worktrees {
		roots = append(roots, w.Root)
	}
	return distinct(roots), err
}
