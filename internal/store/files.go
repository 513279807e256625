package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/tandem/tandem/internal/fault"
)

// The user's umask decides who else may read the store.
const (
	dirMode  = 0o777
	fileMode = 0o666
)

// Exists reports whether the project has a history, counting one that git clean has removed from its place and the
// next command will bring back.
func (s *Store) Exists() bool {
	if exists(s.LogPath()) || exists(s.linkPath()) {
		return true
	}
	beside := s.asides()
	return len(beside[kindReplaced])+len(beside[kindDiverged]) > 0
}

// Init makes whatever part of the store is missing. It starts an empty log only where there is no history.
func (s *Store) Init(ctx context.Context) error {
	if !s.Exists() {
		if err := s.refuseToForget(); err != nil {
			return err
		}
		if err := s.makeDir(); err != nil {
			return s.ioError(err)
		}
		if err := createSynced(s.LogPath(), nil); err != nil && !errors.Is(err, fs.ErrExist) {
			return s.ioError(err)
		}
	}
	return s.exclusive(ctx, func(log *logFile) error {
		if err := s.makeDir(); err != nil {
			return s.ioError(err)
		}
		if err := s.whyUnlinked(); err != nil {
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

// linkPath is the log's hard link in the git directory. Without git it is empty, and so names no file.
func (s *Store) linkPath() string {
	if s.Backup == "" {
		return ""
	}
	return filepath.Join(s.Backup, logName)
}

func (s *Store) indexDir() string { return filepath.Join(s.Dir, "index") }

// dirs are the store's directories, the one that git clean spares first.
func (s *Store) dirs() []string {
	if s.Backup == "" {
		return []string{s.Dir}
	}
	return []string{s.Backup, s.Dir}
}

// BackupCurrent reports whether the log would outlive git clean.
func (s *Store) BackupCurrent() bool { return s.Backup == "" || sameFile(s.LogPath(), s.linkPath()) }

// MendBackup links the log into the git directory again.
func (s *Store) MendBackup(ctx context.Context) error {
	return s.exclusive(ctx, func(*logFile) error { return s.whyUnlinked() })
}

// whyUnlinked explains why opening the log under the lock has left it without a link, if it has.
func (s *Store) whyUnlinked() error {
	if s.BackupCurrent() {
		return nil
	}
	if err := s.tryLink(); err != nil {
		return err
	}
	return errors.New("the log is damaged, so it cannot be compared with its link")
}

// Writable reports why a command could not write, if it could not. It changes nothing.
func (s *Store) Writable() error {
	log, err := os.OpenFile(s.LogPath(), os.O_RDWR, 0)
	if err != nil {
		return s.ioError(err)
	}
	_ = log.Close()
	probe, err := os.CreateTemp(s.Dir, "probe-")
	if err != nil {
		return s.ioError(err)
	}
	return s.ioError(errors.Join(probe.Close(), os.Remove(probe.Name())))
}

// ioError says what a failed file operation means for the user.
func (s *Store) ioError(err error) error {
	var explained *fault.Error
	switch {
	case err == nil, errors.As(err, &explained):
		return err
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS):
		return fault.New(fault.ReadOnly, "cannot write to the store at %s: %w", s.Dir, err).
			WithHint("make that directory writable; in a sandbox, add it to sandbox_workspace_write.writable_roots " +
				"(Codex) or sandbox.filesystem.allowWrite (Claude Code), or have the user run `td setup --permissions`")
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
