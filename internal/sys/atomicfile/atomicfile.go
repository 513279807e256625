// Package atomicfile replaces a file so that a reader, or a crash, finds all of
// the old content or all of the new.
package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Write replaces the file at path, making its directory if need be.
func Write(path string, data []byte, mode fs.FileMode) error {
	draft, err := Prepare(path, data, mode)
	if err != nil {
		return err
	}
	defer draft.Discard()
	return draft.Commit()
}

// A Draft is a file's new content, already on the disk beside it. Preparing
// several before committing any finds a full disk while nothing has changed.
type Draft struct{ path, temporary string }

// Prepare writes a draft for the file at path, making its directory if need be.
func Prepare(path string, data []byte, mode fs.FileMode) (*Draft, error) {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	file, err := os.CreateTemp(dir, ".td-*")
	if err != nil {
		return nil, err
	}
	draft := &Draft{path: path, temporary: file.Name()}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Chmod(mode), file.Sync(), file.Close()); err != nil {
		draft.Discard()
		return nil, err
	}
	return draft, nil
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
