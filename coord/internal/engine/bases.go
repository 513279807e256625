package engine

import (
	"context"
	"sync"

	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/workspace"
)

// Layout is what the store knows of the worktrees. It is copied out of a
// transaction, so that git can be asked the rest with no lock held.
type Layout struct {
	Repo    *git.Repo
	Records map[session.Worktree]workspace.Workspace
	// Configured is the value of the workspace.base setting.
	Configured string

	// once keeps git from being asked for its default branch for each worktree.
	once             sync.Once
	defaultBranch    string
	defaultBranchErr error
}

// Layout copies the layout out of the transaction.
func (t *Txn) Layout() *Layout {
	records := map[session.Worktree]workspace.Workspace{}
	for _, record := range t.Workspaces().All() {
		records[record.Worktree] = record
	}
	return &Layout{Repo: t.Project.Repo, Records: records, Configured: t.Setting(BaseKey)}
}

// Layout reads the layout in a transaction of its own. It fails without git.
func (p *Project) Layout(ctx context.Context) (*Layout, error) {
	return Read(ctx, p, func(t *Txn) (*Layout, error) { return t.Layout(), p.RequireGit() })
}

// Base is the branch that a worktree's work lands on. Its Tip is empty if there is no such branch.
type Base struct {
	git.Base
	Branch string
}

// Base finds a worktree's base: the branch that its workspace names or, if there is no such branch, the project's.
func (l *Layout) Base(ctx context.Context, id session.Worktree) (base Base, err error) {
	record := l.Records[id]
	base.Branch = record.Base
	if !l.Repo.BranchExists(ctx, base.Branch) {
		base.Branch, err = l.projectBase(ctx)
		if err != nil {
			return base, err
		}
	}
	base.Tip, err = l.Repo.BranchTip(ctx, base.Branch)
	if err != nil {
		return base, err
	}
	if base.Tip != "" && record.Squashed != "" {
		// Git may have collected the commit. Then no branch builds on it, and it can be left out.
		base.Squashed, _ = l.Repo.Resolve(ctx, git.Worktree{}, record.Squashed)
	}
	return base, nil
}

// projectBase is the configured base, or else the repository's default branch.
func (l *Layout) projectBase(ctx context.Context) (string, error) {
	if l.Configured != "" {
		return l.Configured, nil
	}
	l.once.Do(func() { l.defaultBranch, l.defaultBranchErr = l.Repo.DefaultBranch(ctx) })
	return l.defaultBranch, l.defaultBranchErr
}
