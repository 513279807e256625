package log

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/store/storedir"
	"github.com/tandem/tandem/internal/sys/disk"
	"github.com/tandem/tandem/internal/sys/lockfile"
)

const lockName = "lock"

// lockPath names the file that writers lock: the one in the git directory, if there is one. The one in .todos is a link
// to it, but git clean removes that, and git stash pop puts another file in its place while a writer holds the first.
func (h *Home) lockPath() string {
	inGitDir := filepath.Join(h.Backup, lockName)
	if h.Backup != "" && disk.Exists(inGitDir) {
		return inGitDir
	}
	return filepath.Join(h.Dir, lockName)
}

// Lock waits for the lock that lets one process at a time change the log, its copies and the index.
func (h *Home) Lock(ctx context.Context) (unlock func(), err error) {
	for {
		path := h.lockPath()
		if !disk.Exists(path) {
			if !h.Exists() {
				return nil, h.errMissing()
			}
			if err := h.MakeDir(); err != nil {
				return nil, h.Explain(err)
			}
		}
		lock, err := lockfile.TakeWithin(ctx, path, storedir.LockTimeout)
		if errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled) {
			return nil, fault.New(fault.Timeout, "gave up waiting for %s: %w", path, err).
				WithHint("another td is writing, or was suspended while it was; try again")
		} else if err != nil {
			return nil, h.Explain(err)
		}
		if lock.IsAt(h.lockPath()) {
			return func() { _ = lock.Release() }, nil
		}
		// The file was removed or replaced while we waited, so holding it keeps nobody out.
		_ = lock.Release()
	}
}

// linkLock gives the lock both of its names, where it may: one outlives git clean, and the other is the one that the
// first release locks. The lock must be held.
func (h *Home) linkLock() {
	if h.Backup == "" {
		return
	}
	besideLog := filepath.Join(h.Dir, lockName)
	inGitDir := filepath.Join(h.Backup, lockName)
	var err error
	if disk.Exists(inGitDir) {
		err = storedir.Relink(inGitDir, besideLog)
	} else {
		err = os.Link(besideLog, inGitDir)
	}
	if err != nil {
		h.Trace("could not link the lock", "err", err)
	}
}
