// Package run keeps the files under .todos/run: what one machine notes between commands, such as when a session was
// last seen and what it has been told.
//
// None of it is in the log, and any of it may be lost. So a file that is missing reads as empty, and most writes only
// trace their failure: a command in a read-only sandbox must still work.
package run

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/tandem/tandem/internal/store/storedir"
	"github.com/tandem/tandem/internal/sys/atomicfile"
)

// Files are the run files of one store.
type Files struct{ dirs *storedir.Dirs }

// In returns the run files of the store in dirs.
func In(dirs *storedir.Dirs) *Files { return &Files{dirs} }

// RunPath names a file under run/.
func (f *Files) RunPath(names ...string) string {
	return filepath.Join(f.dirs.RunDir(), filepath.Join(names...))
}

// hashedPath names a file after a key that may have any characters and any length.
func (f *Files) hashedPath(dir, key string) string {
	sum := sha256.Sum256([]byte(key))
	return f.RunPath(dir, fmt.Sprintf("%x", sum[:12]))
}

// write replaces a file whole, unless it has that content already. It never makes the store's own directory, whose
// absence says that there is no store.
func (f *Files) write(path string, content []byte) error {
	old, err := os.ReadFile(path)
	if err == nil && bytes.Equal(old, content) {
		return nil
	}
	if _, err := os.Stat(f.dirs.Dir); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), storedir.DirMode); err != nil {
		return err
	}
	return atomicfile.WriteUnsynced(path, content)
}

// list gives the paths in a directory under run/, each with its modification time.
func (f *Files) list(dir string) map[string]time.Time {
	files := map[string]time.Time{}
	entries, _ := os.ReadDir(f.RunPath(dir))
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			files[f.RunPath(dir, entry.Name())] = info.ModTime()
		}
	}
	return files
}
