// Package storedir is what the log, the index and the run files have in common: the store's directories, the wording of
// a failed file operation, and a few operations on hard links.
package storedir

import (
	"errors"
	"io/fs"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"github.com/tandem/tandem/internal/fault"
)

// The modes of new directories and files. The user's umask decides who else may read the store.
const (
	DirMode  = 0o777
	FileMode = 0o666
)

// LockTimeout is how long a writer waits for another. It is long enough to sit out the import of a very large project.
const LockTimeout = 2 * time.Minute

// Dirs says where one store is, and who hears of trouble in it.
type Dirs struct {
	// Dir is the .todos directory.
	Dir string
	// Backup is a directory that git clean leaves alone. It is empty where there is no git.
	Backup string
	// OnWarning hears of trouble that did not stop the command. It may be nil.
	OnWarning func(message string)
	// OnTrace hears how the command went, for --verbose. It may be nil.
	OnTrace func(message string, keyvals ...any)

	// warned holds the subjects that WarnOnce has spoken of.
	warned sync.Map
}

// IndexDir holds the files that are derived from the log.
func (d *Dirs) IndexDir() string { return filepath.Join(d.Dir, "index") }

// RunDir holds the files that may be lost.
func (d *Dirs) RunDir() string { return filepath.Join(d.Dir, "run") }

// Warn tells the user of trouble that does not stop the command.
func (d *Dirs) Warn(message string) {
	if d.OnWarning != nil {
		d.OnWarning(message)
	}
}

// WarnOnce gives one warning about a subject, however many transactions a command makes.
func (d *Dirs) WarnOnce(subject, message string) {
	_, given := d.warned.LoadOrStore(subject, true)
	if !given {
		d.Warn(message)
	}
}

// Trace adds a line to the output of --verbose.
func (d *Dirs) Trace(message string, keyvals ...any) {
	if d.OnTrace != nil {
		d.OnTrace(message, keyvals...)
	}
}

// Explain says what a failed file operation means for the user. It returns nil for nil, and leaves alone an error that
// has been explained already.
func (d *Dirs) Explain(err error) error {
	var explained *fault.Error
	switch {
	case err == nil, errors.As(err, &explained):
		return err
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS):
		return fault.New(fault.ReadOnly, "cannot write to the store at %s: %w", d.Dir, err).
			WithHint("make that directory writable; in a sandbox, add it to sandbox_workspace_write.writable_roots " +
				"(Codex) or sandbox.filesystem.allowWrite (Claude Code), or have the user run `td setup --permissions`")
	default:
		return fault.New(fault.Storage, "the store at %s: %w", d.Dir, err)
	}
}
