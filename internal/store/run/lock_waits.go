package run

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tandem/tandem/internal/store/storedir"
	"github.com/tandem/tandem/internal/sys/lockfile"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/workspace"
)

// LockWait is a command that waits for other sessions' locks to end.
type LockWait struct {
	Session  session.ID          `json:"session"`
	Patterns []workspace.Pattern `json:"patterns"`
	Since    time.Time           `json:"since"`
}

// Each wait has a file here that describes it, and a lock file beside that. The waiting
// process holds the lock, so a wait that was killed is told from one that goes on.
const (
	lockWaitsDir   = "lock-waits"
	lockWaitSuffix = ".json"
)

// BeginLockWait shows a wait to other processes until end is called, or this process ends.
func (f *Files) BeginLockWait(ctx context.Context, wait LockWait) (end func(), err error) {
	path := f.RunPath(lockWaitsDir, rand.Text())
	if err := os.MkdirAll(filepath.Dir(path), storedir.DirMode); err != nil {
		return nil, err
	}
	lock, err := lockfile.Take(ctx, path)
	if err != nil {
		return nil, err
	}
	f.writeJSON(path+lockWaitSuffix, wait)
	return func() { removeLockWait(path, lock) }, nil
}

// LockWaits lists the waits that are going on, in no particular order.
func (f *Files) LockWaits() []LockWait {
	var waits []LockWait
	for file := range f.list(lockWaitsDir) {
		path, describesWait := strings.CutSuffix(file, lockWaitSuffix)
		if !describesWait {
			continue
		}
		lock, err := lockfile.TryTake(path)
		if err == nil {
			removeLockWait(path, lock)
		}
		var wait LockWait
		if errors.Is(err, lockfile.ErrHeld) && readJSON(file, &wait) {
			waits = append(waits, wait)
		}
	}
	return waits
}

// removeLockWait ignores failures, since whatever it leaves is removed by the next reader.
func removeLockWait(path string, lock *lockfile.Lock) {
	_ = os.Remove(path + lockWaitSuffix)
	_ = lock.Release()
	_ = os.Remove(path)
}

// Refusal is what others' locks last kept a line of sessions from.
type Refusal struct {
	Patterns []workspace.Pattern `json:"patterns"`
	// Over says that the locks have ended, and that the session has been told.
	Over bool `json:"over,omitempty"`
}

func (f *Files) refusalPath(line session.ID) string { return f.RunPath("refused", string(line)) }

// Refusal returns what was last passed to MarkRefusal, or the zero Refusal.
func (f *Files) Refusal(line session.ID) (refusal Refusal) {
	readJSON(f.refusalPath(line), &refusal)
	return refusal
}

// MarkRefusal keeps a refusal in place of the last.
func (f *Files) MarkRefusal(line session.ID, refusal Refusal) {
	f.writeJSON(f.refusalPath(line), refusal)
}

// ForgetRefusal forgets a line's refusal.
func (f *Files) ForgetRefusal(line session.ID) { _ = os.Remove(f.refusalPath(line)) }

func readJSON(path string, into any) (ok bool) {
	content, err := os.ReadFile(path)
	return err == nil && json.Unmarshal(content, into) == nil
}

func (f *Files) writeJSON(path string, value any) {
	content, err := json.Marshal(value)
	if err == nil {
		err = f.write(path, content)
	}
	if err != nil {
		f.dirs.Trace("could not write a note", "path", path, "err", err)
	}
}
