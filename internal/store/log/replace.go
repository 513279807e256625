package log

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/robustio"

	"github.com/tandem/tandem/internal/store/storedir"
	"github.com/tandem/tandem/internal/sys/disk"
)

// Copies of the log are not written with package atomicfile, which gives each draft a random name. A killed process
// would leave a whole history under that name for ever. Here the draft is always log.jsonl.new, which the next writer
// removes and a redaction scrubs.

// replace puts a whole new file in the place of the log and its link, and closes the old one. The lock must be held.
func (f *File) replace(data []byte) error {
	h := f.home
	like, err := f.Stat()
	if err != nil {
		return err
	}
	f.Close() // Windows renames nothing over an open file
	draft, err := writeDraft(h.Dir, data, like)
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(draft) }()
	// The old mirror may have a secret, or would make the new log look diverged.
	if err := h.dropMirror(); err != nil {
		return err
	}
	// The link goes first. If we are killed between the two, it is the one that the next command prefers.
	if disk.Exists(h.linkPath()) {
		if err := storedir.Relink(draft, h.linkPath()); err != nil {
			return err
		}
		syncDir(h.Backup)
	}
	if err := renameSynced(draft, h.Path()); err != nil {
		return err
	}
	h.rewriteMirror(data, like)
	return nil
}

// replaceFile makes or replaces a file in one step, with the mode and owner of like. The lock must be held.
func replaceFile(path string, data []byte, like fs.FileInfo) error {
	draft, err := writeDraft(filepath.Dir(path), data, like)
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(draft) }()
	return renameSynced(draft, path)
}

// writeDraft writes and syncs a draft in a directory, with the mode and owner of like, and returns its path.
func writeDraft(dir string, data []byte, like fs.FileInfo) (string, error) {
	draft := storedir.FreeDraftPath(filepath.Join(dir, fileName))
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, like.Mode().Perm())
	if err != nil {
		return "", err
	}
	disk.GiveOwner(draft, like)
	_ = file.Chmod(like.Mode().Perm()) // puts back what the umask took, on a file system that has modes
	if err := writeAndClose(file, bytes.NewReader(data)); err != nil {
		_ = os.Remove(draft)
		return "", err
	}
	return draft, nil
}

// createSynced makes a file that must not exist yet, so that it survives a power cut.
func createSynced(path string, data io.Reader) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, storedir.FileMode)
	if err != nil {
		return err
	}
	if err := writeAndClose(file, data); err != nil {
		return err
	}
	syncDir(filepath.Dir(path))
	return nil
}

func writeAndClose(file *os.File, data io.Reader) error {
	_, errWrite := io.Copy(file, data)
	errSync := file.Sync()
	errClose := file.Close()
	return errors.Join(errWrite, errSync, errClose)
}

// renameSynced renames a file so that it survives a power cut. On Windows it waits for readers to close the old one.
func renameSynced(from, to string) error {
	if err := robustio.Rename(from, to); err != nil {
		return err
	}
	syncDir(filepath.Dir(to))
	return nil
}

// syncDir syncs a directory's entries, on the systems that need and allow it.
func syncDir(path string) {
	if dir, err := os.Open(path); err == nil {
		_ = dir.Sync()
		_ = dir.Close()
	}
}
