// Package atomicfile replaces a file so that a reader finds all of the old content or all of the new.
// It writes a draft beside the file, and renames the draft over it.
package atomicfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"

	"github.com/tandem/tandem/internal/sys/disk"
)

// The modes that a draft is created with. The umask applies to both.
const (
	ordinaryMode = 0o666
	privateMode  = 0o600 // until the draft is given the mode that it is to have
)

// Write replaces the file at path and gives it exactly that mode, making its directory if need be.
// The content is synced, so a power cut also leaves the old or the new.
func Write(path string, data []byte, mode fs.FileMode) error {
	draft, err := Prepare(path, data, mode)
	if err != nil {
		return err
	}
	defer draft.Discard()
	return draft.Commit()
}

// WriteUnsynced is for a file that a power cut may damage without harm, such as a cache, and does not wait for
// the disk. The directory must exist, and the umask decides the mode.
func WriteUnsynced(path string, data []byte) error {
	return replace(path, ordinaryMode, func(file *os.File) error {
		_, err := file.Write(data)
		return err
	})
}

// Rewrite replaces the file at path with what write produces, and syncs it. The directory must exist.
// A file that was there keeps its mode and owner, and the umask decides the mode of a new one.
// A device or a pipe cannot be replaced, so it is written to directly.
func Rewrite(path string, write func(io.Writer) error) error {
	old, err := os.Stat(path)
	if err != nil {
		return replace(path, ordinaryMode, func(file *os.File) error {
			if err := write(file); err != nil {
				return err
			}
			return file.Sync()
		})
	}
	if !old.Mode().IsRegular() {
		return writeInPlace(path, write)
	}
	return replace(path, privateMode, func(file *os.File) error {
		if err := write(file); err != nil {
			return err
		}
		disk.GiveOwner(file.Name(), old)
		_ = file.Chmod(old.Mode().Perm()) // A file system without modes, such as a USB stick's, may refuse.
		return file.Sync()
	})
}

// Draft is a file's new content, already on the disk beside it. Preparing
// several before committing any finds a full disk while nothing has changed.
type Draft struct{ path, temporary string }

// Prepare is the first half of Write: it writes the draft, and leaves the file as it is.
func Prepare(path string, data []byte, mode fs.FileMode) (*Draft, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return nil, err
	}
	return newDraft(path, privateMode, func(file *os.File) error {
		if _, err := file.Write(data); err != nil {
			return err
		}
		if err := file.Chmod(mode); err != nil {
			return err
		}
		return file.Sync()
	})
}

// Commit puts the draft in the file's place.
func (d *Draft) Commit() error {
	if err := os.Rename(d.temporary, d.path); err != nil {
		return err
	}
	d.temporary = ""
	return nil
}

// Discard removes the draft, unless it has been committed.
func (d *Draft) Discard() {
	if d.temporary != "" {
		_ = os.Remove(d.temporary) // A draft that stays behind does no harm.
	}
}

func replace(path string, mode fs.FileMode, fill func(*os.File) error) error {
	draft, err := newDraft(path, mode, fill)
	if err != nil {
		return err
	}
	defer draft.Discard()
	return draft.Commit()
}

// newDraft picks the name itself, because os.CreateTemp would always make a file that only its owner can read.
func newDraft(path string, mode fs.FileMode, fill func(*os.File) error) (*Draft, error) {
	temporary := filepath.Join(filepath.Dir(path), fmt.Sprintf(".td-%016x", rand.Uint64()))
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return nil, err
	}
	draft := &Draft{path: path, temporary: temporary}
	err = fill(file)
	if err := errors.Join(err, file.Close()); err != nil {
		draft.Discard()
		return nil, err
	}
	return draft, nil
}

func writeInPlace(path string, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_TRUNC, 0)
	if err != nil {
		return err
	}
	err = write(file)
	return errors.Join(err, file.Close())
}
