// Package lockfile lets one process at a time do something, by locking a file.
// The kernel frees a lock when its holder dies, so a crash leaves nothing to clear up.
package lockfile

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/gofrs/flock"
)

// ErrHeld is returned by TryTake when someone else has the lock.
var ErrHeld = errors.New("the lock is held")

// Lock is a lock that has been taken.
type Lock struct{ file *flock.Flock }

// TryTake takes the lock at path if it is free. It creates the file, but not its directory.
func TryTake(path string) (*Lock, error) {
	lock := newLock(path)
	taken, err := lock.file.TryLock()
	if err != nil {
		return nil, err
	}
	if !taken {
		return nil, ErrHeld
	}
	return lock, nil
}

// Take waits for the lock at path. If ctx ends first, or has already ended, it returns ctx's error.
func Take(ctx context.Context, path string) (*Lock, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	lock, err := TryTake(path)
	if errors.Is(err, ErrHeld) {
		return wait(ctx, path)
	}
	return lock, err
}

// TakeWithin is Take with a limit on the wait, after which it returns context.DeadlineExceeded.
// A lock that is free is taken even if the limit is zero.
func TakeWithin(ctx context.Context, path string, limit time.Duration) (*Lock, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	lock, err := TryTake(path)
	if !errors.Is(err, ErrHeld) {
		return lock, err
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	return wait(ctx, path)
}

// Release lets the next process take the lock.
func (l *Lock) Release() error { return l.file.Unlock() }

// IsAt reports whether path names the locked file. It does not if the file was removed or replaced during the
// wait, and the lock then keeps nobody out.
func (l *Lock) IsAt(path string) bool {
	held, err := l.file.Stat()
	if err != nil {
		return false
	}
	named, err := os.Stat(path)
	return err == nil && os.SameFile(held, named)
}

// newLock leaves it to the umask who else may open the file.
func newLock(path string) *Lock {
	return &Lock{file: flock.New(path, flock.SetPermissions(0o666))}
}

// wait blocks in the kernel, because with polling one of many busy processes can lose every time. That call cannot
// be interrupted, so it is made in a goroutine, which releases the lock at once if the caller has given up.
func wait(ctx context.Context, path string) (*Lock, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	lock := newLock(path)
	result := make(chan error)
	go func() {
		err := lock.file.Lock()
		select {
		case result <- err:
		case <-ctx.Done():
			_ = lock.Release()
		}
	}()
	select {
	case err := <-result:
		if err != nil {
			return nil, err
		}
		return lock, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
