package store

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/tandem/tandem/internal/fault"
)

// Long enough to sit out the import of a very large project.
const lockTimeout = 2 * time.Minute

// lockPath names the file that writers lock: the one in the git directory, if there is one. The one in .todos is a link
// to it, but git clean removes that, and git stash pop puts another file in its place while a writer holds the first.
func (s *Store) lockPath() string {
	if spared := filepath.Join(s.Backup, lockName); s.Backup != "" && exists(spared) {
		return spared
	}
	return filepath.Join(s.Dir, lockName)
}

func (s *Store) lock(ctx context.Context) (unlock func(), err error) {
	for {
		path := s.lockPath()
		if !exists(path) {
			if !s.Exists() {
				return nil, s.missing()
			}
			if err := s.makeDir(); err != nil {
				return nil, s.ioError(err)
			}
		}
		lock, err := takeLock(ctx, path)
		if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled) {
			return nil, fault.New(fault.Timeout, "gave up waiting for %s: %w", path, err).
				WithHint("another td is writing, or was suspended while it was; try again")
		} else if err != nil {
			return nil, s.ioError(err)
		}
		// The file may have been removed or superseded while we waited on it.
		held, errHeld := lock.Stat()
		named, errNamed := os.Stat(s.lockPath())
		if errHeld == nil && errNamed == nil && os.SameFile(held, named) {
			return func() { _ = lock.Unlock() }, nil
		}
		_ = lock.Unlock()
	}
}

// linkLock gives the lock both of its names, where it may: one outlives git clean, and the other is the one that the
// first release locks. The lock must be held.
func (s *Store) linkLock() {
	if s.Backup == "" {
		return
	}
	beside, spared := filepath.Join(s.Dir, lockName), filepath.Join(s.Backup, lockName)
	var err error
	if exists(spared) {
		err = relink(spared, beside)
	} else {
		err = os.Link(beside, spared)
	}
	if err != nil {
		s.trace("could not link the lock", "err", err)
	}
}

// takeLock takes the lock at path, waiting in the kernel for a limited time. Polling
// would let a busy crowd starve one of its members.
func takeLock(ctx context.Context, path string) (*flock.Flock, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	lock := flock.New(path, flock.SetPermissions(fileMode))
	if taken, err := lock.TryLock(); taken || err != nil {
		return lock, err
	}
	ctx, cancel := context.WithTimeout(ctx, lockTimeout)
	defer cancel()
	result := make(chan error)
	go func() {
		err := lock.Lock()
		select {
		case result <- err:
		case <-ctx.Done():
			_ = lock.Unlock()
		}
	}()
	select {
	case err := <-result:
		return lock, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
