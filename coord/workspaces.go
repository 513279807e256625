package coord

import (
	"cmp"
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// Workspaces makes, lists, compares and removes git worktrees. Wherever a method
// takes a workspace as a string, that is its name, its branch, its path or an
// issue whose code is in it.
type Workspaces struct{ p *Project }

// Workspaces returns the handle.
func (p *Project) Workspaces() Workspaces { return Workspaces{p} }

// WorkspaceInfo is a worktree, however it was made, and what goes on in it.
type WorkspaceInfo struct {
	Name string `json:"name"`
	Path string `json:"path"`
	// Branch is empty while HEAD is detached.
	Branch string `json:"branch"`
	// Base is the branch that its work lands on.
	Base    string `json:"base"`
	Main    bool   `json:"main"`
	Current bool   `json:"current"`
	// Missing says that its directory was moved or deleted by hand.
	Missing bool `json:"missing"`
	// Ahead and Behind count commits, against Base.
	Ahead  int      `json:"ahead"`
	Behind int      `json:"behind"`
	Dirty  []string `json:"dirty_files"`
	// Issues are the unsettled ones that are linked to it or have their code in it.
	Issues   []todo.Issue  `json:"issues"`
	Sessions []SessionInfo `json:"sessions"`
	// Locks are those that its sessions hold, stale ones aside.
	Locks []LockInfo `json:"locks"`
	// Alive says that one of its Sessions is not stale.
	Alive bool `json:"alive"`
}

// List returns every worktree, the main one first.
func (w Workspaces) List(ctx context.Context) ([]WorkspaceInfo, error) {
	sites, err := w.sites(ctx)
	if err != nil {
		return nil, err
	}
	infos, err := read(ctx, w.p, func(t *txn) ([]WorkspaceInfo, error) {
		unsettled, running := t.Issues().Unsettled(), t.Sessions().Running()
		locks := t.lockInfos(t.Locks().Held())
		infos := make([]WorkspaceInfo, len(sites))
		for i, s := range sites {
			infos[i] = t.workspaceInfo(s, unsettled, running)
			for _, lock := range locks {
				if lock.Worktree == s.Root && lock.State != LockStale {
					infos[i].Locks = append(infos[i].Locks, lock)
				}
			}
		}
		return infos, nil
	})
	if err != nil {
		return nil, err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range sites {
		group.Go(func() error { return w.measure(ctx, sites[i], &infos[i]) })
	}
	return infos, group.Wait()
}

func (t *txn) workspaceInfo(s site, unsettled []todo.Issue, running []session.Session) WorkspaceInfo {
	info := WorkspaceInfo{
		Name: s.name, Path: s.Root, Branch: s.branch, Base: s.base.branch,
		Main: s.id == session.MainWorktree, Current: s.ID == t.p.repo.Here.ID, Missing: s.Missing,
		Dirty: []string{}, Issues: issuesIn(s.id, unsettled), Sessions: []SessionInfo{}, Locks: []LockInfo{},
	}
	for _, other := range running {
		// Merely to look is not to work here.
		if other.Worktree == s.id && (t.known || other.ID != t.me.ID) {
			info.Sessions = append(info.Sessions, t.sessionInfo(other))
			info.Alive = info.Alive || !t.isStale(other)
		}
	}
	slices.SortStableFunc(info.Sessions, func(a, b SessionInfo) int { return b.LastActivity.Compare(a.LastActivity) })
	return info
}

func (w Workspaces) measure(ctx context.Context, s site, info *WorkspaceInfo) (err error) {
	if s.apart() {
		if info.Ahead, info.Behind, err = w.p.repo.AheadBehind(ctx, s.head, s.base.Tip); err != nil {
			return err
		}
	}
	if s.Missing {
		return nil
	}
	dirty, err := w.p.repo.DirtyFiles(ctx, s.Worktree)
	if _, still := w.p.checkout(s.id); !still {
		info.Missing = true
		return nil
	}
	info.Dirty = append(info.Dirty, dirty...)
	return err
}

// worktreeOf is where an issue's code is or is to be, or "" if nowhere yet.
func worktreeOf(issue *todo.Issue) session.Worktree {
	return cmp.Or(issue.Workspace, issue.Claim.Worktree, issue.Submission.Worktree)
}

func issuesIn(id session.Worktree, unsettled []todo.Issue) []todo.Issue {
	return selectIssues(unsettled, func(issue *todo.Issue) bool { return worktreeOf(issue) == id })
}

// Path returns where a workspace's files are.
func (w Workspaces) Path(ctx context.Context, ref string) (string, error) {
	s, err := w.find(ctx, ref)
	if err != nil {
		return "", err
	}
	return s.Root, s.present()
}

func (s *site) present() error {
	if !s.Missing {
		return nil
	}
	return fault.New(fault.NotFound, "workspace %s was moved or deleted; it was at %s", s.name, s.Root).
		WithHint("if it was moved, run `git worktree repair` inside it; if deleted: td workspace rm %s", s.name)
}

func (w Workspaces) sites(ctx context.Context) ([]site, error) {
	l, err := w.p.layout(ctx)
	if err != nil {
		return nil, err
	}
	return l.sites(ctx)
}

// find takes the empty ref to mean the caller's worktree.
func (w Workspaces) find(ctx context.Context, ref string) (site, error) {
	sites, err := w.sites(ctx)
	if err != nil {
		return site{}, err
	}
	if s, ok := w.p.matching(sites, ref); ok {
		return s, nil
	}
	id := session.Worktree(w.p.repo.Here.ID)
	missing := fault.New(fault.NotFound, "no workspace or issue is called %q", text.Clip(ref, 60))
	if ref != "" {
		issue, err := read(ctx, w.p, func(t *txn) (todo.Issue, error) { return t.issue(ref) })
		if err != nil && !fault.Is(err, fault.NotFound) {
			return site{}, err
		}
		if id = worktreeOf(&issue); err == nil {
			missing = fault.New(fault.NotFound, "%s has no workspace", issue.ID)
		}
	}
	if i := slices.IndexFunc(sites, func(s site) bool { return s.id == id }); i >= 0 {
		return sites[i], nil
	}
	return site{}, missing.WithHint("list them with: td workspace list")
}
