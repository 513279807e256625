package engine

import (
	"cmp"
	"context"
	"path/filepath"

	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// CurrentWorktree is the worktree that the caller is in.
func (p *Project) CurrentWorktree() session.Worktree {
	if p.Repo == nil || p.Repo.Here.ID == "" {
		return p.WorktreeKey(session.MainWorktree)
	}
	return p.WorktreeKey(session.Worktree(p.Repo.Here.ID))
}

// PresentWorktree finds a worktree whose files are there.
func (p *Project) PresentWorktree(id session.Worktree) (git.Worktree, bool) {
	w, ok := p.ListedWorktree(id)
	return w, ok && !w.Missing
}

// RootOf is where a worktree's files are, or "" if they are gone or in another clone.
func (p *Project) RootOf(id session.Worktree) string {
	if p.Repo == nil && id == session.MainWorktree {
		return filepath.Dir(p.Store.Dir)
	}
	if w, ok := p.PresentWorktree(id); ok {
		return w.Root
	}
	return ""
}

// branch is what the caller's worktree has checked out, or "" if detached.
func (p *Project) branch(ctx context.Context) (string, error) {
	if w, ok := p.PresentWorktree(p.CurrentWorktree()); ok {
		return p.Repo.Branch(ctx, w)
	}
	return "", nil
}

// RootsFrom lists the roots of the worktrees, with one of them first.
func (p *Project) RootsFrom(first session.Worktree) []string {
	all, _ := p.Roots() // if git cannot list the others, paths in the first can still be found
	return append([]string{p.RootOf(first)}, all...)
}

// Roots lists the directories of the project's worktrees, those that are gone too.
func (p *Project) Roots() ([]string, error) {
	if p.Repo == nil {
		return []string{p.RootOf(session.MainWorktree)}, nil
	}
	worktrees, err := p.Repo.Worktrees()
	var roots []string
	for _, w := range worktrees {
		roots = append(roots, w.Root)
	}
	return lists.Distinct(roots), err
}

// CopySource is the worktree whose untracked files a new checkout gets: the main one or, failing that, the caller's.
func (p *Project) CopySource() git.Worktree {
	if main, ok := p.PresentWorktree(p.WorktreeKey(session.MainWorktree)); ok {
		return main
	}
	return p.Repo.Here
}

// WorktreeOf is where an issue's code is or is to be, or "" if nowhere yet.
func WorktreeOf(issue *todo.Issue) session.Worktree {
	return cmp.Or(issue.Workspace, issue.Claim.Worktree, issue.Submission.Worktree)
}

// IssuesIn picks the issues whose code is in a worktree, most urgent first.
func IssuesIn(id session.Worktree, unsettled []todo.Issue) []todo.Issue {
	return lists.ByUrgency(unsettled, func(issue *todo.Issue) bool { return WorktreeOf(issue) == id })
}
