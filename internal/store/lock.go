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

func (s *Store) lock(ctx context.Context) (unlock func(), err error) {
	path := filepath.Join(s.Dir, lockName)
	for {
		if !exists(path) {
			if !s.Exists() {
				return nil, s.missing()
			}
			if err := s.restore(); err != nil {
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
		// git clean may have removed the file while we waited on it.
		held, errHeld := lock.Stat()
		named, errNamed := os.Stat(path)
		if errHeld == nil && errNamed == nil && os.SameFile(held, named) {
			return func() { _ = lock.Unlock() }, nil
		}
		_ = lock.Unlock()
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
