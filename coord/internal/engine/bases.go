package engine

import (
	"cmp"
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

	project     *Project
	mode        LandMode
	assumedTips map[string]string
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
	return &Layout{
		Repo: t.Project.Repo, Records: records, Configured: t.Setting(BaseKey),
		project: t.Project, mode: t.LandMode(), assumedTips: t.assumedTips,
	}
}

// AssumeBase has the rest of a read take a base branch to be at a commit. It is for asking
// what could land after a pull, or after other landings that have yet to be made.
func (t *Txn) AssumeBase(branch, tip string) { t.assumedTips = map[string]string{branch: tip} }

// Layout reads the layout in a transaction of its own. It fails without git.
func (p *Project) Layout(ctx context.Context) (*Layout, error) {
	return Read(ctx, p, func(t *Txn) (*Layout, error) { return t.Layout(), p.RequireGit() })
}

// Base is the branch that a worktree's work lands on. Its Tip is the commit that work is
// compared with and merged onto, and is empty if there is no such branch.
type Base struct {
	git.Base
	Branch string
	// Local is the commit at the local branch.
	Local    string
	Upstream git.Upstream
	// Remote says that work lands on the upstream. Tip is then the upstream's, once that has been fetched.
	Remote bool
}

// Name is what a user would call the branch at Tip, as in "main" or "origin/main".
func (b Base) Name() string {
	if b.Remote && b.Upstream.Tip != "" {
		return b.Upstream.Name
	}
	return b.Branch
}

// BaseBranch names a worktree's base: the branch that its workspace names or, if there is no such
// branch, the project's. It starts no process.
func (l *Layout) BaseBranch(ctx context.Context, id session.Worktree) (string, error) {
	named := l.Records[id].Base
	// Another clone's work lands where that clone meant it to, though this one may have no such branch.
	namedElsewhere := named != "" && l.project.IsElsewhere(id)
	if namedElsewhere || l.Repo.BranchExists(ctx, named) {
		return named, nil
	}
	return l.projectBase(ctx)
}

// BaseAt reads where a base branch and its upstream are. It starts no process.
func (l *Layout) BaseAt(ctx context.Context, branch string) (base Base, err error) {
	base.Branch, base.Remote = branch, l.mode.Remote()
	base.Local, err = l.Repo.BranchTip(ctx, branch)
	if err != nil {
		return base, err
	}
	base.Upstream, err = l.Repo.Upstream(ctx, branch)
	base.Tip = base.Local
	if base.Remote {
		base.Tip = cmp.Or(base.Upstream.Tip, base.Local)
	}
	base.Tip = cmp.Or(l.assumedTips[branch], base.Tip)
	return base, err
}

// Base finds a worktree's base.
func (l *Layout) Base(ctx context.Context, id session.Worktree) (Base, error) {
	branch, err := l.BaseBranch(ctx, id)
	if err != nil {
		return Base{}, err
	}
	base, err := l.BaseAt(ctx, branch)
	if err != nil {
		return base, err
	}
	record := l.Records[id]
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
