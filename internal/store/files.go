package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/tandem/tandem/internal/fault"
)

// The user's umask decides who else may read the store.
const (
	dirMode  = 0o777
	fileMode = 0o666
)

// Exists reports whether the project has a store, counting one that git clean
// has removed and the next command will bring back.
func (s *Store) Exists() bool { return exists(s.LogPath()) || s.hasBackup() }

// Init makes whatever part of the store is missing.
func (s *Store) Init(ctx context.Context) error {
	if err := s.restore(); err != nil {
		return s.ioError(err)
	}
	if err := s.makeDir(); err != nil {
		return s.ioError(err)
	}
	if !exists(s.LogPath()) {
		if err := createSynced(s.LogPath(), nil); err != nil && !errors.Is(err, fs.ErrExist) {
			return s.ioError(err)
		}
	}
	return s.exclusive(ctx, func(log *logFile) error {
		if err := s.linkBackup(); err != nil {
			s.warn(fmt.Sprintf("`git clean -fdx` would delete the log, since no link to it can be kept: %v", err))
		}
		return s.current(log, true, func(*Tx) error { return nil })
	})
}

// makeDir makes the directory, which ignores itself so that no tracked file
// needs to change.
func (s *Store) makeDir() error {
	if err := os.MkdirAll(s.Dir, dirMode); err != nil {
		return err
	}
	if ignore := filepath.Join(s.Dir, ".gitignore"); !exists(ignore) {
		return os.WriteFile(ignore, []byte("*\n"), fileMode)
	}
	return nil
}

func (s *Store) hasBackup() bool {
	return s.Backup != "" && exists(filepath.Join(s.Backup, logName))
}

// restore brings back what git clean removed. The lock comes back as the same
// file, so that it still excludes a writer who took it before the clean.
func (s *Store) restore() error {
	if !s.hasBackup() {
		return nil
	}
	if err := s.makeDir(); err != nil {
		return err
	}
	_ = os.Link(filepath.Join(s.Backup, lockName), filepath.Join(s.Dir, lockName)) // else locking makes a new one
	saved := filepath.Join(s.Backup, logName)
	if err := os.Link(saved, s.LogPath()); err == nil || errors.Is(err, fs.ErrExist) {
		return nil
	}
	// A sandbox that mounts the git directory apart allows no link out of it.
	data, err := os.ReadFile(saved)
	if err != nil {
		return err
	}
	draft := fmt.Sprintf("%s.%d", s.LogPath(), time.Now().UnixNano())
	defer func() { _ = os.Remove(draft) }()
	if err := createSynced(draft, data); err != nil {
		return err
	}
	if err := os.Link(draft, s.LogPath()); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}

// BackupCurrent reports whether the log would outlive git clean.
func (s *Store) BackupCurrent() bool {
	return s.Backup == "" || sameFile(s.LogPath(), filepath.Join(s.Backup, logName))
}

// keepBackup mends a link that copying the repository has broken, where it may.
func (s *Store) keepBackup() {
	if s.BackupCurrent() {
		return
	}
	if err := s.linkBackup(); err != nil {
		s.trace("could not link the log into the git directory", "err", err)
	}
}

func (s *Store) linkBackup() error {
	if s.Backup == "" {
		return nil
	}
	if err := os.MkdirAll(s.Backup, dirMode); err != nil {
		return err
	}
	saved := filepath.Join(s.Backup, logName)
	log, err := os.Stat(s.LogPath())
	if err != nil {
		// git clean has just removed the log, so the link is the only copy there is.
		return err
	}
	if link, err := os.Stat(saved); err == nil && !os.SameFile(link, log) && link.Size() > log.Size() {
		// Whatever replaced the log knows less than the old one did.
		if err := os.Rename(saved, fmt.Sprintf("%s.replaced-%d", saved, time.Now().UnixNano())); err != nil {
			return err
		}
	}
	return errors.Join(relink(filepath.Join(s.Dir, lockName), filepath.Join(s.Backup, lockName)), relink(s.LogPath(), saved))
}

// relink makes to another name for from, in one step.
func relink(from, to string) error {
	if sameFile(from, to) {
		return nil
	}
	_ = os.Remove(to + ".new") // left by a killed process, if by anyone
	if err := os.Link(from, to+".new"); err != nil {
		return err
	}
	return os.Rename(to+".new", to)
}

// ioError says what a failed file operation means for the user.
func (s *Store) ioError(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS):
		return fault.New(fault.ReadOnly, "cannot write to the store at %s: %w", s.Dir, err).
			WithHint("make that directory writable; in a sandbox, add it to sandbox_workspace_write.writable_roots " +
				"(Codex) or sandbox.filesystem.allowWrite (Claude Code)")
	default:
		return fault.New(fault.Storage, "the store at %s: %w", s.Dir, err)
	}
}

// createSynced makes a file that must not exist, and makes it last.
func createSynced(path string, data []byte) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, fileMode)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	if err := errors.Join(err, f.Sync(), f.Close()); err != nil {
		return err
	}
	syncDir(filepath.Dir(path))
	return nil
}

// syncDir makes a directory's entries last, on the systems that need and allow it.
func syncDir(path string) {
	if dir, err := os.Open(path); err == nil {
		_ = dir.Sync()
		_ = dir.Close()
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}
