package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/robustio"
)

// draftSuffix names a file that is about to replace another. Only the lock's holder writes one.
const draftSuffix = ".new"

// replaceLog puts a whole new file in the place of the log and its link, and closes the old one. The lock must be held.
func (s *Store) replaceLog(old *logFile, data []byte) error {
	like, err := old.Stat()
	if err != nil {
		return err
	}
	old.close() // Windows renames nothing over an open file
	draft, err := writeDraft(s.LogPath(), data, like)
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(draft) }()
	// The link goes first. If we are killed between the two, it is the one that the next command prefers.
	if exists(s.linkPath()) {
		if err := relink(draft, s.linkPath()); err != nil {
			return err
		}
		syncDir(s.Backup)
	}
	return renameSynced(draft, s.LogPath())
}

// replaceFile makes or replaces a file in one step, with the mode and owner of like.
func replaceFile(path string, data []byte, like fs.FileInfo) error {
	// The draft has a name of its own, so that one left by a crash is not taken for a copy that was set aside.
	draft, err := writeDraft(filepath.Join(filepath.Dir(path), logName), data, like)
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(draft) }()
	return renameSynced(draft, path)
}

func writeDraft(path string, data []byte, like fs.FileInfo) (string, error) {
	draft := path + draftSuffix
	_ = os.Remove(draft) // left by a killed process, if by anyone
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, like.Mode().Perm())
	if err != nil {
		return "", err
	}
	giveOwner(draft, like)
	_ = file.Chmod(like.Mode().Perm()) // puts back what the umask took, on a file system that has modes
	_, err = file.Write(data)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		_ = os.Remove(draft)
		return "", err
	}
	return draft, nil
}

// renameSynced makes a rename last. On Windows it waits out the readers that have the old file open.
func renameSynced(from, to string) error {
	if err := robustio.Rename(from, to); err != nil {
		return err
	}
	syncDir(filepath.Dir(to))
	return nil
}

// relink makes to another name for from, in one step.
func relink(from, to string) error {
	if sameFile(from, to) {
		return nil
	}
	draft := to + draftSuffix
	_ = os.Remove(draft) // left by a killed process, if by anyone
	if err := os.Link(from, draft); err != nil {
		return err
	}
	if err := robustio.Rename(draft, to); err != nil {
		_ = os.Remove(draft)
		return err
	}
	return nil
}

// reindex derives the index from a log that has just been replaced.
func (s *Store) reindex() error {
	log, err := s.openLocked(os.O_RDONLY)
	if err != nil {
		return err
	}
	defer log.close()
	if err := s.current(log, true, func(*Tx) error { return nil }); err != nil {
		return err
	}
	// An index that root derived must still be the owner's to update.
	owner, err := log.Stat()
	if err != nil {
		return s.ioError(err)
	}
	files, _ := os.ReadDir(s.indexDir()) // one that could not be saved has none
	for _, file := range files {
		giveOwner(filepath.Join(s.indexDir(), file.Name()), owner)
	}
	giveOwner(s.indexDir(), owner)
	return nil
}
