package coord

import (
	"context"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/forecast"
	"github.com/tandem/tandem/coord/internal/landings"
	"github.com/tandem/tandem/coord/internal/workspaces"
	"github.com/tandem/tandem/todo"
	"github.com/tandem/tandem/workspace"
)

// Workspaces makes, lists, compares and removes git worktrees. Wherever a method
// takes a workspace as a string, that is its name, its branch, its path or an
// issue whose code is in it.
type Workspaces struct{ p *Project }

// Workspaces returns the handle.
func (p *Project) Workspaces() Workspaces { return Workspaces{p} }

// Conflicts compares every pair of worktrees, and each with its base, counting
// committed, uncommitted and untracked work. It changes no worktree, index or ref.
func (w Workspaces) Conflicts(ctx context.Context) ([]workspace.Collision, error) {
	return forecast.Conflicts(ctx, w.p.engine)
}

// Env is the environment for a command that is to work in a workspace: the
// caller's, with TD_ISSUE and TD_MAIN_WORKTREE, and without the variables that
// would point td or git at another directory.
func (w Workspaces) Env(path string, issue todo.ID) []string {
	return engine.WorkspaceEnv(w.p.engine, path, issue)
}

// Link keeps an issue for whoever works in a workspace, by default the caller's.
// The caller's claim moves with it, and nobody becomes an implementer.
func (w Workspaces) Link(ctx context.Context, issueRef, workspaceRef string) (Result, error) {
	return workspaces.Link(ctx, w.p.engine, issueRef, workspaceRef)
}

// Unlink frees an issue from its workspace, which stays as it is.
func (w Workspaces) Unlink(ctx context.Context, issueRef string) (Result, error) {
	return workspaces.Unlink(ctx, w.p.engine, issueRef)
}

// New makes a workspace, copies the files that .worktreeinclude names into it and
// runs workspace.setup there. A failure leaves no branch, directory or claim.
func (w Workspaces) New(ctx context.Context, req NewWorkspace) (made CreatedWorkspace, err error) {
	return workspaces.New(ctx, w.p.engine, req)
}

// Remove deletes a workspace's directory. Without force it refuses one that might hold work, or
// that a live agent is in. A branch with unmerged work is never deleted.
func (w Workspaces) Remove(ctx context.Context, ref string, force bool) (Removal, error) {
	return workspaces.Remove(ctx, w.p.engine, ref, force)
}

// Prune removes the workspaces that are finished with, and forgets those that are known to have been
// deleted by hand. It leaves alone the worktrees that Tandem has no part in. With dryRun it only
// says what it would do.
func (w Workspaces) Prune(ctx context.Context, dryRun bool) ([]Removal, error) {
	return workspaces.Prune(ctx, w.p.engine, dryRun)
}

// Sync brings workspaces up to their bases, and to the work that they are stacked on. One that has uncommitted work or
// that conflicts is left as it was, and its result says so. What was submitted or approved stays as recorded.
func (w Workspaces) Sync(ctx context.Context, req SyncRequest) ([]Synced, error) {
	return workspaces.Sync(ctx, w.p.engine, req)
}

// List returns every worktree, the main one first.
func (w Workspaces) List(ctx context.Context) ([]WorkspaceInfo, error) {
	landings.NoticeUpstream(ctx, w.p.engine)
	return workspaces.List(ctx, w.p.engine)
}

// Path returns where a workspace's files are.
func (w Workspaces) Path(ctx context.Context, ref string) (string, error) {
	return workspaces.Path(ctx, w.p.engine, ref)
}

// The actions that tie an issue to a workspace, and untie it.
const (
	LinkedToWorkspace     = api.LinkedToWorkspace
	UnlinkedFromWorkspace = api.UnlinkedFromWorkspace
)

// NewWorkspace is a request for a branch and a worktree beside the repository.
type NewWorkspace = api.NewWorkspace

// CreatedWorkspace is a workspace that is ready for work.
type CreatedWorkspace = api.CreatedWorkspace

// SyncRequest asks for workspaces to be brought up to their bases.
type SyncRequest = api.SyncRequest

// Synced is what a sync did to one workspace.
type Synced = api.Synced

// SyncOutcome says whether a workspace is up to date, or why not.
type SyncOutcome = api.SyncOutcome

// The outcomes of a sync.
const (
	SyncCurrent  = api.SyncCurrent
	SyncUpdated  = api.SyncUpdated
	SyncDirty    = api.SyncDirty
	SyncConflict = api.SyncConflict
	SyncSkipped  = api.SyncSkipped
)

// Removal is what became of one workspace.
type Removal = api.Removal

// WorkspaceInfo is a worktree, however it was made, and what goes on in it.
type WorkspaceInfo = api.WorkspaceInfo
