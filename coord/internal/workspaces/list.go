package workspaces

import (
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// List returns every worktree, the main one first.
func List(ctx context.Context, p *engine.Project) ([]api.WorkspaceInfo, error) {
	checkouts, err := engine.ListCheckouts(ctx, p)
	if err != nil {
		return nil, err
	}
	infos, err := engine.Read(ctx, p, func(t *engine.Txn) ([]api.WorkspaceInfo, error) {
		unsettled, running := t.Issues().Unsettled(), t.Sessions().Running()
		locks := t.LockInfos(t.Locks().Held())
		infos := make([]api.WorkspaceInfo, len(checkouts))
		for i, s := range checkouts {
			infos[i] = workspaceInfo(t, s, unsettled, running)
			for _, lock := range locks {
				if lock.Worktree == s.Root && lock.State != api.LockStale {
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
	for i := range checkouts {
		group.Go(func() error { return measure(ctx, p, checkouts[i], &infos[i]) })
	}
	return infos, group.Wait()
}

// workspaceInfo is what the store knows of a worktree.
func workspaceInfo(
	t *engine.Txn, s engine.Checkout, unsettled []todo.Issue, running []session.Session,
) api.WorkspaceInfo {
	info := api.WorkspaceInfo{
		Name: s.Name, Path: s.Root, Branch: s.Branch, Base: s.Base.Branch,
		Main: s.Key.IsMain(), Current: s.ID == t.Project.Repo.Here.ID, Missing: s.Missing,
		Dirty: []string{}, Issues: engine.IssuesIn(s.Key, unsettled), Sessions: []api.SessionInfo{}, Locks: []api.LockInfo{},
	}
	for _, other := range running {
		// A caller whose first command is this listing has done no work here, and is left out.
		onlyLooking := other.ID == t.Me.ID && !t.Known
		if other.Worktree == s.Key && !onlyLooking {
			info.Sessions = append(info.Sessions, t.SessionInfo(other))
			info.Alive = info.Alive || !t.IsStale(other)
		}
	}
	slices.SortStableFunc(info.Sessions, func(a, b api.SessionInfo) int { return b.LastActivity.Compare(a.LastActivity) })
	return info
}

// measure adds what git knows of a worktree.
func measure(ctx context.Context, p *engine.Project, s engine.Checkout, info *api.WorkspaceInfo) (err error) {
	if s.HasOwnBranch() {
		info.Ahead, info.Behind, err = p.Repo.AheadBehind(ctx, s.Head, s.Base.Tip)
		if err != nil {
			return err
		}
	}
	if s.Missing {
		return nil
	}
	dirty, err := p.Repo.DirtyFiles(ctx, s.Worktree)
	// A landing may have removed the worktree meanwhile, and then git's error is no failure.
	if _, still := p.PresentWorktree(s.Key); !still {
		info.Missing = true
		return nil
	}
	info.Dirty = append(info.Dirty, dirty...)
	return err
}

// Path returns where a workspace's files are.
func Path(ctx context.Context, p *engine.Project, ref string) (string, error) {
	s, err := engine.FindCheckout(ctx, p, ref)
	if err != nil {
		return "", err
	}
	return s.Root, s.Present()
}
