package lockfile_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/sys/lockfile"
)

func heldLock(t *testing.T) (path string, lock *lockfile.Lock) {
	t.Helper()
	path = filepath.Join(t.TempDir(), "lock")
	lock, err := lockfile.TakeWithin(t.Context(), path, 0)
	if err != nil {
		t.Fatalf("a free lock was not taken: %v", err)
	}
	t.Cleanup(func() { _ = lock.Release() })
	return path, lock
}

func TestOneHolderAtATime(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	var holders atomic.Int32
	var takers sync.WaitGroup
	for range 8 {
		takers.Go(func() {
			lock, err := lockfile.Take(t.Context(), path)
			if err != nil {
				t.Error(err)
				return
			}
			if holders.Add(1) > 1 {
				t.Error("two hold the lock at once")
			}
			time.Sleep(time.Millisecond)
			holders.Add(-1)
			if err := lock.Release(); err != nil {
				t.Error(err)
			}
		})
	}
	takers.Wait()
}

func TestAWaiterThatGaveUpDoesNotKeepTheLock(t *testing.T) {
	path, lock := heldLock(t)
	if _, err := lockfile.TryTake(path); !errors.Is(err, lockfile.ErrHeld) {
		t.Errorf("TryTake: %v", err)
	}
	for _, limit := range []time.Duration{0, 20 * time.Millisecond} {
		if _, err := lockfile.TakeWithin(t.Context(), path, limit); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("TakeWithin(%v): %v", limit, err)
		}
	}
	if err := lock.Release(); err != nil {
		t.Fatal(err)
	}
	time.Sleep(20 * time.Millisecond) // Give the abandoned wait its chance to get the lock first.
	next, err := lockfile.TakeWithin(t.Context(), path, time.Minute)
	if err != nil {
		t.Fatal(err)
	}
	_ = next.Release()
}

func TestCancellingEndsTheWait(t *testing.T) {
	path, _ := heldLock(t)
	ctx, cancel := context.WithCancel(t.Context())
	time.AfterFunc(10*time.Millisecond, cancel)
	if _, err := lockfile.Take(ctx, path); !errors.Is(err, context.Canceled) {
		t.Errorf("a held lock: %v", err)
	}
	if _, err := lockfile.Take(ctx, path+".free"); !errors.Is(err, context.Canceled) {
		t.Errorf("a free lock, with a context that has ended: %v", err)
	}
}

func TestIsAtNoticesAnotherFileInItsPlace(t *testing.T) {
	path, lock := heldLock(t)
	if !lock.IsAt(path) {
		t.Error("the lock is not at its own path")
	}
	if err := errors.Join(os.Remove(path), os.WriteFile(path, nil, 0o600)); err != nil {
		t.Skipf("this system does not let a locked file be replaced: %v", err)
	}
	if lock.IsAt(path) {
		t.Error("the lock is at a file that replaced it")
	}
}
