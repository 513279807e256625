package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/tandem/tandem/session"
)

// RunPath names a file under run/, which holds only what may be lost.
func (s *Store) RunPath(names ...string) string {
	return filepath.Join(append([]string{s.Dir, "run"}, names...)...)
}

// A session's file under run/seen has, as its modification time, when the session
// last ran a command, and as its content the last notice that it was told.
func (s *Store) seenPath(line session.ID) string { return s.RunPath("seen", string(line)) }

// LastSeen is when a session last ran a command.
func (s *Store) LastSeen(of session.Session) time.Time {
	if info, err := os.Stat(s.seenPath(of.Line)); err == nil && !of.Ended() && info.ModTime().After(of.SeenAt) {
		return info.ModTime().UTC()
	}
	return of.SeenAt
}

// MarkSeen renews a session's lease, where the store can be written.
func (s *Store) MarkSeen(of session.Session, now time.Time) {
	if err := os.Chtimes(s.seenPath(of.Line), now, now); errors.Is(err, fs.ErrNotExist) {
		s.markTold(of, 0, now)
	}
}

// TakeNotices returns the notices that a session has not been told. If run/ is
// lost or cannot be written, it is told them again.
func (s *Store) TakeNotices(of session.Session, now time.Time) []session.Notice {
	if len(of.Notices) == 0 {
		return nil
	}
	content, _ := os.ReadFile(s.seenPath(of.Line))
	told, _ := strconv.Atoi(string(content))
	for i, notice := range of.Notices {
		if notice.Number > told {
			s.markTold(of, of.Notices[len(of.Notices)-1].Number, now)
			return of.Notices[i:]
		}
	}
	return nil
}

// Forget removes the mark of a session that has ended with no successor.
func (s *Store) Forget(of session.Session) { _ = os.Remove(s.seenPath(of.Line)) }

func (s *Store) markTold(of session.Session, notice int, now time.Time) {
	path := s.seenPath(of.Line)
	err := errors.Join(
		os.MkdirAll(filepath.Dir(path), dirMode),
		os.WriteFile(path, []byte(strconv.Itoa(notice)), fileMode),
		os.Chtimes(path, now, now))
	if err != nil {
		s.trace("could not note the session as seen", "err", err)
	}
}
