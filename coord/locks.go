package coord

import (
	"context"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/commithook"
	"github.com/tandem/tandem/coord/internal/locking"
)

// Locks keeps sessions off each other's files, across all worktrees. Its methods
// take paths and patterns as typed in the project's directory.
type Locks struct{ p *Project }

// Locks returns the handle.
func (p *Project) Locks() Locks { return Locks{p} }

// SetCommitHook adds GuardStaged to git's pre-commit hook, beside whatever the user has there, or
// takes it out again. It needs a repository, but no store. Options.Notify is told of the worktrees in
// which the check does not run, and of a hook manager that will overwrite it.
func SetCommitHook(ctx context.Context, opts Options, installed bool) (CommitHook, error) {
	return commithook.SetCommitHook(ctx, opts, installed)
}

// Refusal is the error, with the code locked, that obstacles amount to. It is nil
// if there are none.
func Refusal(obstacles []Obstacle) error {
	return api.Refusal(obstacles)
}

// Guard returns the other sessions' locks on these files and directories. Paths
// outside the project have none.
func (l Locks) Guard(ctx context.Context, paths []string) ([]Obstacle, error) {
	return locking.Guard(ctx, l.p.engine, paths)
}

// GuardStaged is Guard for the files that the next commit would change.
func (l Locks) GuardStaged(ctx context.Context) ([]Obstacle, error) {
	return locking.GuardStaged(ctx, l.p.engine)
}

// Lock grants all of a request or, with the code locked, none of it.
func (l Locks) Lock(ctx context.Context, req Lock) ([]LockInfo, error) {
	return locking.Lock(ctx, l.p.engine, req)
}

// Unlock releases locks, and returns them as they were.
func (l Locks) Unlock(ctx context.Context, req Unlock) ([]LockInfo, error) {
	return locking.Unlock(ctx, l.p.engine, req)
}

// List returns the locks that bind, by pattern; with stale, the others too.
func (l Locks) List(ctx context.Context, stale bool) ([]LockInfo, error) {
	return locking.List(ctx, l.p.engine, stale)
}

// CommitHook is git's pre-commit hook, after a change to it.
type CommitHook = api.CommitHook

// Obstacle is another session's lock on something that the caller wants.
type Obstacle = api.Obstacle

// LockInfo is a lock as others see it.
type LockInfo = api.LockInfo

// LockState says why a lock holds, or that it does not.
type LockState = api.LockState

// The states.
const (
	LockHeld          = api.LockHeld
	LockAwaitsReview  = api.LockAwaitsReview
	LockAwaitsLanding = api.LockAwaitsLanding
	LockStale         = api.LockStale
)

// Lock is a request to lock files.
type Lock = api.Lock

// Unlock is a request to release locks.
type Unlock = api.Unlock

// LockQueue is who waits for a lock, the longest first.
type LockQueue = api.LockQueue

// LockWaiter is a session that waits for a lock.
type LockWaiter = api.LockWaiter
