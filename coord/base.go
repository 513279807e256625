package coord

import (
	"context"
	"path/filepath"
	"sync"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/workspace"
)

const baseKey = "workspace.base"

// layout is what the store knows of the worktrees, copied out of a transaction so
// that git can be asked the rest with no lock held.
type layout struct {
	repo       *git.Repo
	records    map[session.Worktree]workspace.Workspace
	configured string // the workspace.base setting

	once     sync.Once
	usual    string
	usualErr error
}

func (t *txn) layout() *layout {
	l := &layout{repo: t.p.repo, records: map[session.Worktree]workspace.Workspace{}, configured: t.setting(baseKey)}
	for _, record := range t.Workspaces().All() {
		l.records[record.Worktree] = record
	}
	return l
}

func (p *Project) layout(ctx context.Context) (*layout, error) {
	return read(ctx, p, func(t *txn) (*layout, error) { return t.layout(), p.needsGit() })
}

func (p *Project) needsGit() error {
	if p.repo == nil {
		return fault.New(fault.Git, "this needs a git repository, and %s is not in one", p.dir)
	}
	return nil
}

// base is the branch that a worktree's work lands on. Its Tip is empty if there
// is no such branch.
type base struct {
	git.Base
	branch string
}

// base falls back on the project's usual one where the worktree's own is gone.
func (l *layout) base(ctx context.Context, id session.Worktree) (b base, err error) {
	record := l.records[id]
	if b.branch = record.Base; !l.repo.BranchExists(ctx, b.branch) {
		if b.branch, err = l.usualBase(ctx); err != nil {
			return b, err
		}
	}
	if b.Tip, err = l.repo.BranchTip(ctx, b.branch); err != nil || b.Tip == "" || record.Squashed == "" {
		return b, err
	}
	// Once no branch holds the commit, git may collect it, and then nothing builds on it.
	b.Squashed, _ = l.repo.Resolve(ctx, git.Worktree{}, record.Squashed)
	return b, nil
}

func (l *layout) usualBase(ctx context.Context) (string, error) {
	l.once.Do(func() {
		if l.usual = l.configured; l.usual == "" {
			l.usual, l.usualErr = l.repo.DefaultBranch(ctx)
		}
	})
	return l.usual, l.usualErr
}

// site is a worktree as it is now.
type site struct {
	git.Worktree
	id                 session.Worktree
	name, branch, head string
	base               base
}

// apart reports that the site has a base, and is not that base's own checkout.
func (s *site) apart() bool { return s.head != "" && s.base.Tip != "" && s.branch != s.base.branch }

func (l *layout) sites(ctx context.Context) ([]site, error) {
	worktrees, err := l.repo.Worktrees()
	if err != nil {
		return nil, err
	}
	sites := make([]site, 0, len(worktrees))
	for _, w := range worktrees {
		s, err := l.site(ctx, w)
		if _, still := l.repo.Worktree(w.ID); err != nil && still && !w.Missing {
			return nil, err
		} else if err == nil { // otherwise it is being made or removed
			sites = append(sites, s)
		}
	}
	return sites, nil
}

func (l *layout) site(ctx context.Context, w git.Worktree) (s site, err error) {
	s = site{Worktree: w, id: session.Worktree(w.ID)}
	if s.branch, err = l.repo.Branch(ctx, w); err != nil {
		return s, err
	}
	if s.head, err = l.repo.Head(ctx, w); err != nil {
		return s, err
	}
	switch s.name = l.records[s.id].Name; {
	case s.id == session.MainWorktree && s.branch != "":
		s.name = s.branch
	case s.name == "":
		s.name = filepath.Base(w.Root)
	}
	s.base, err = l.base(ctx, s.id)
	return s, err
}

// matching picks the site that a user means: by name, else by branch or by path.
func (p *Project) matching(sites []site, ref string) (site, bool) {
	path := ref
	if !filepath.IsAbs(path) {
		path = filepath.Join(p.dir, ref)
	}
	if resolved, err := canonicalDir(path); err == nil {
		path = resolved
	}
	for _, matches := range []func(site) bool{
		func(s site) bool { return s.name == ref },
		func(s site) bool { return s.branch == ref },
		func(s site) bool { return s.Root == path || filepath.Base(s.Root) == ref },
	} {
		for _, s := range sites {
			if ref != "" && matches(s) {
				return s, true
			}
		}
	}
	return site{}, false
}
