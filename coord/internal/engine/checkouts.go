package engine

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// Checkout is a worktree with what it has checked out now, and its base.
type Checkout struct {
	git.Worktree
	Key                session.Worktree
	Name, Branch, Head string
	Base               Base
}

// HasOwnBranch reports whether the checkout has a base to land on, and is not on that base itself.
func (c *Checkout) HasOwnBranch() bool {
	return c.Head != "" && c.Base.Tip != "" && c.Branch != c.Base.Branch
}

// Present fails if the checkout's directory is gone.
func (c *Checkout) Present() error {
	if !c.Missing {
		return nil
	}
	return fault.New(fault.NotFound, "workspace %s was moved or deleted; it was at %s", c.Name, c.Root).
		WithHint("if it was moved, run `git worktree repair` inside it; if deleted: td workspace rm %s", c.Name)
}

// ListCheckouts reads every worktree of the project.
func ListCheckouts(ctx context.Context, p *Project) ([]Checkout, error) {
	layout, err := p.Layout(ctx)
	if err != nil {
		return nil, err
	}
	return layout.Checkouts(ctx)
}

// Checkouts reads every worktree, except any that another process is making or removing just now.
func (l *Layout) Checkouts(ctx context.Context) ([]Checkout, error) {
	worktrees, err := l.Repo.Worktrees()
	if err != nil {
		return nil, err
	}
	checkouts := make([]Checkout, 0, len(worktrees))
	for _, w := range worktrees {
		checkout, err := l.CheckoutOf(ctx, w)
		if err == nil {
			checkouts = append(checkouts, checkout)
			continue
		}
		if _, stillListed := l.Repo.Worktree(w.ID); stillListed && !w.Missing {
			return nil, err
		}
	}
	return checkouts, nil
}

// CheckoutOf reads one worktree.
func (l *Layout) CheckoutOf(ctx context.Context, w git.Worktree) (c Checkout, err error) {
	c = Checkout{Worktree: w, Key: l.project.WorktreeKey(session.Worktree(w.ID))}
	c.Branch, err = l.Repo.Branch(ctx, w)
	if err != nil {
		return c, err
	}
	c.Head, err = l.Repo.Head(ctx, w)
	if err != nil {
		return c, err
	}
	c.Name = cmp.Or(l.Records[c.Key].Name, filepath.Base(w.Root))
	if c.Key.IsMain() && c.Branch != "" {
		c.Name = c.Branch
	}
	c.Base, err = l.Base(ctx, c.Key)
	return c, err
}

// FindCheckout finds the checkout that a user means by a workspace's name,
// a branch, a path or an issue. The empty ref means the caller's worktree.
func FindCheckout(ctx context.Context, p *Project, ref string) (Checkout, error) {
	checkouts, err := ListCheckouts(ctx, p)
	if err != nil {
		return Checkout{}, err
	}
	key := p.WorktreeKey(session.Worktree(p.Repo.Here.ID))
	notFound := fault.New(fault.NotFound, "no workspace or issue is called %q", text.Clip(ref, 60))
	if ref != "" {
		if checkout, ok := p.checkoutNamed(checkouts, ref); ok {
			return checkout, nil
		}
		issue, err := Read(ctx, p, func(t *Txn) (todo.Issue, error) { return t.FindIssue(ref) })
		if err != nil && !fault.Is(err, fault.NotFound) {
			return Checkout{}, err
		}
		if err == nil {
			notFound = fault.New(fault.NotFound, "%s has no workspace", issue.ID)
		}
		key = WorktreeOf(&issue)
		if p.IsElsewhere(key) {
			notFound = fault.New(fault.NotFound, "the workspace of %s is %s", issue.ID, p.PlaceOf(key))
		}
	}
	for _, checkout := range checkouts {
		if checkout.Key == key {
			return checkout, nil
		}
	}
	return Checkout{}, notFound.WithHint("list them with: td workspace list")
}

// checkoutNamed tries ref as a workspace's name, then as a branch, and then as a path.
func (p *Project) checkoutNamed(checkouts []Checkout, ref string) (Checkout, bool) {
	dir := ref
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(p.Dir, ref)
	}
	if resolved, err := CanonicalDir(dir); err == nil {
		dir = resolved
	}
	byName := func(c Checkout) bool { return c.Name == ref }
	byBranch := func(c Checkout) bool { return c.Branch == ref }
	byPath := func(c Checkout) bool { return c.Root == dir || filepath.Base(c.Root) == ref }
	for _, matches := range []func(Checkout) bool{byName, byBranch, byPath} {
		if i := slices.IndexFunc(checkouts, matches); i >= 0 {
			return checkouts[i], true
		}
	}
	return Checkout{}, false
}
