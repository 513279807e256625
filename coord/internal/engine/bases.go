package engine

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"sync"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
	"github.com/tandem/tandem/workspace"
)

const BaseKey = "workspace.base"

// Layout is what the store knows of the worktrees, copied out of a transaction so
// that git can be asked the rest with no lock held.
type Layout struct {
	Repo       *git.Repo
	Records    map[session.Worktree]workspace.Workspace
	Configured string // the workspace.base setting

	once     sync.Once
	usual    string
	usualErr error
}

func (t *Txn) Layout() *Layout {
	l := &Layout{Repo: t.Project.Repo, Records: map[session.Worktree]workspace.Workspace{}, Configured: t.Setting(BaseKey)}
	for _, record := range t.Workspaces().All() {
		l.Records[record.Worktree] = record
	}
	return l
}

func (p *Project) Layout(ctx context.Context) (*Layout, error) {
	return Read(ctx, p, func(t *Txn) (*Layout, error) { return t.Layout(), p.RequireGit() })
}

func (p *Project) RequireGit() error {
	if p.Repo == nil {
		return fault.New(fault.Git, "this needs a git repository, and %s is not in one", p.Dir)
	}
	return nil
}

// Base is the branch that a worktree's work lands on. Its Tip is empty if there
// is no such branch.
type Base struct {
	git.Base
	Branch string
}

// Base falls back on the project's usual one where the worktree's own is gone.
func (l *Layout) Base(ctx context.Context, id session.Worktree) (b Base, err error) {
	record := l.Records[id]
	if b.Branch = record.Base; !l.Repo.BranchExists(ctx, b.Branch) {
		if b.Branch, err = l.usualBase(ctx); err != nil {
			return b, err
		}
	}
	if b.Tip, err = l.Repo.BranchTip(ctx, b.Branch); err != nil || b.Tip == "" || record.Squashed == "" {
		return b, err
	}
	// Once no branch holds the commit, git may collect it, and then nothing builds on it.
	b.Squashed, _ = l.Repo.Resolve(ctx, git.Worktree{}, record.Squashed)
	return b, nil
}

func (l *Layout) usualBase(ctx context.Context) (string, error) {
	l.once.Do(func() {
		if l.usual = l.Configured; l.usual == "" {
			l.usual, l.usualErr = l.Repo.DefaultBranch(ctx)
		}
	})
	return l.usual, l.usualErr
}

// Checkout is a worktree as it is now.
type Checkout struct {
	git.Worktree
	Key                session.Worktree
	Name, Branch, Head string
	Base               Base
}

// HasOwnBranch reports that the site has a base, and is not that base's own checkout.
func (s *Checkout) HasOwnBranch() bool {
	return s.Head != "" && s.Base.Tip != "" && s.Branch != s.Base.Branch
}

func (l *Layout) Checkouts(ctx context.Context) ([]Checkout, error) {
	worktrees, err := l.Repo.Worktrees()
	if err != nil {
		return nil, err
	}
	sites := make([]Checkout, 0, len(worktrees))
	for _, w := range worktrees {
		s, err := l.CheckoutOf(ctx, w)
		if _, still := l.Repo.Worktree(w.ID); err != nil && still && !w.Missing {
			return nil, err
		} else if err == nil { // otherwise it is being made or removed
			sites = append(sites, s)
		}
	}
	return sites, nil
}

func (l *Layout) CheckoutOf(ctx context.Context, w git.Worktree) (s Checkout, err error) {
	s = Checkout{Worktree: w, Key: session.Worktree(w.ID)}
	if s.Branch, err = l.Repo.Branch(ctx, w); err != nil {
		return s, err
	}
	if s.Head, err = l.Repo.Head(ctx, w); err != nil {
		return s, err
	}
	switch s.Name = l.Records[s.Key].Name; {
	case s.Key == session.MainWorktree && s.Branch != "":
		s.Name = s.Branch
	case s.Name == "":
		s.Name = filepath.Base(w.Root)
	}
	s.Base, err = l.Base(ctx, s.Key)
	return s, err
}

// checkoutNamed picks the site that a user means: by name, else by branch or by path.
func (p *Project) checkoutNamed(sites []Checkout, ref string) (Checkout, bool) {
	path := ref
	if !filepath.IsAbs(path) {
		path = filepath.Join(p.Dir, ref)
	}
	if resolved, err := CanonicalDir(path); err == nil {
		path = resolved
	}
	for _, matches := range []func(Checkout) bool{
		func(s Checkout) bool { return s.Name == ref },
		func(s Checkout) bool { return s.Branch == ref },
		func(s Checkout) bool { return s.Root == path || filepath.Base(s.Root) == ref },
	} {
		for _, s := range sites {
			if ref != "" && matches(s) {
				return s, true
			}
		}
	}
	return Checkout{}, false
}

// BaseLacks reports whether a worktree has a base, and that base lacks a commit.
func (t *Txn) BaseLacks(id session.Worktree, commit string) (bool, error) {
	l := t.Layout()
	return Fact(t, fmt.Sprint("unmerged ", id, commit), func(ctx context.Context) (bool, error) {
		b, err := l.Base(ctx, id)
		if err != nil || b.Tip == "" || commit == "" {
			return false, err
		}
		merged, err := l.Repo.IsAncestor(ctx, commit, b.Tip)
		return !merged, err
	})
}

// TipOf is where the branch that an issue was submitted from is now, if it still exists.
func (t *Txn) TipOf(issue *todo.Issue) (journal.Snapshot, error) {
	branch := issue.Submission.Branch
	if branch == "" || t.Project.Repo == nil {
		return t.Head(issue.Submission.Worktree)
	}
	return Fact(t, "tip "+branch, func(ctx context.Context) (journal.Snapshot, error) {
		commit, err := t.Project.Repo.BranchTip(ctx, branch)
		return journal.Snapshot{Branch: branch, Commit: commit}, err
	})
}

func (s *Checkout) Present() error {
	if !s.Missing {
		return nil
	}
	return fault.New(fault.NotFound, "workspace %s was moved or deleted; it was at %s", s.Name, s.Root).
		WithHint("if it was moved, run `git worktree repair` inside it; if deleted: td workspace rm %s", s.Name)
}

func ListCheckouts(ctx context.Context, p *Project) ([]Checkout, error) {
	l, err := p.Layout(ctx)
	if err != nil {
		return nil, err
	}
	return l.Checkouts(ctx)
}

// FindCheckout takes the empty ref to mean the caller's worktree.
func FindCheckout(ctx context.Context, p *Project, ref string) (Checkout, error) {
	sites, err := ListCheckouts(ctx, p)
	if err != nil {
		return Checkout{}, err
	}
	if s, ok := p.checkoutNamed(sites, ref); ok {
		return s, nil
	}
	id := session.Worktree(p.Repo.Here.ID)
	missing := fault.New(fault.NotFound, "no workspace or issue is called %q", text.Clip(ref, 60))
	if ref != "" {
		issue, err := Read(ctx, p, func(t *Txn) (todo.Issue, error) { return t.FindIssue(ref) })
		if err != nil && !fault.Is(err, fault.NotFound) {
			return Checkout{}, err
		}
		if id = WorktreeOf(&issue); err == nil {
			missing = fault.New(fault.NotFound, "%s has no workspace", issue.ID)
		}
	}
	if i := slices.IndexFunc(sites, func(s Checkout) bool { return s.Key == id }); i >= 0 {
		return sites[i], nil
	}
	return Checkout{}, missing.WithHint("list them with: td workspace list")
}
