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

// A session's mark is a file under run/seen. Its modification time is when the session last ran a command, and its
// content is the number of the last notice that the session was told.
func (s *Store) seenPath(line session.ID) string { return s.RunPath("seen", string(line)) }

// seenLinkPath is a hard link to the mark, which outlives git clean. Renewing the mark renews the link too.
func (s *Store) seenLinkPath(line session.ID) string {
	return filepath.Join(s.Backup, "seen", string(line))
}

// clockSlack is how far ahead a time may be and still count as now. A command that began after ours marks its session
// with a later time than ours, and clocks are set back by small steps all the time.
const clockSlack = time.Minute

// LastSeen is when a session last ran a command. It is never later than now.
func (tx *Tx) LastSeen(of session.Session, now time.Time) time.Time {
	if of.Ended() {
		return of.SeenAt
	}
	s := tx.store
	mark := modifiedAt(s.seenPath(of.Line))
	if !mark.IsZero() && !inFuture(mark, now) {
		return latestUpTo(now, mark, of.SeenAt)
	}

	// The mark was lost with run/, or its time cannot be right. The log knows of the session's writes, and the
	// link of its reads too.
	logged := tx.lastWrite(of.ID)
	if of.SeenAt.After(logged) {
		logged = of.SeenAt
	}
	var linked time.Time
	if s.Backup != "" {
		linked = modifiedAt(s.seenLinkPath(of.Line))
	}
	seen := latestUpTo(now, logged, linked)
	if inFuture(logged, now) {
		// The clock was set back, so nobody can tell how long the session has been idle. Its lease starts again.
		seen = now
	}
	if tx.index.err == nil {
		s.MarkSeen(of, seen)
	}
	return seen
}

func inFuture(t, now time.Time) bool { return t.After(now.Add(clockSlack)) }

// latestUpTo returns the latest of the times that are not in the future.
func latestUpTo(now time.Time, times ...time.Time) time.Time {
	var latest time.Time
	for _, t := range times {
		if t.After(latest) && !inFuture(t, now) {
			latest = t
		}
	}
	if latest.After(now) {
		return now
	}
	return latest.UTC()
}

// modifiedAt is the zero time for a file that does not exist.
func modifiedAt(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// noteWrite keeps the time of a session's newest line of the log in the index.
func (tx *Tx) noteWrite(r Record) {
	if r.Session != "" {
		tx.index.set(lastWrites, string(r.Session), r.At.Format(time.RFC3339Nano))
	}
}

// lastWrite is the zero time for a session that has written nothing.
func (tx *Tx) lastWrite(id session.ID) time.Time {
	at, _ := time.Parse(time.RFC3339Nano, tx.index.get(lastWrites, string(id)))
	return at
}

// MarkSeen renews a session's lease, where the store can be written.
func (s *Store) MarkSeen(of session.Session, now time.Time) {
	if err := os.Chtimes(s.seenPath(of.Line), now, now); errors.Is(err, fs.ErrNotExist) {
		s.writeMark(of, 0, now)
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
			s.writeMark(of, of.Notices[len(of.Notices)-1].Number, now)
			return of.Notices[i:]
		}
	}
	return nil
}

// Forget removes the mark of a session that has ended with no successor.
func (s *Store) Forget(of session.Session) {
	_ = os.Remove(s.seenPath(of.Line))
	if s.Backup != "" {
		_ = os.Remove(s.seenLinkPath(of.Line))
	}
}

func (s *Store) writeMark(of session.Session, notice int, at time.Time) {
	path := s.seenPath(of.Line)
	err := errors.Join(
		os.MkdirAll(filepath.Dir(path), dirMode),
		os.WriteFile(path, []byte(strconv.Itoa(notice)), fileMode),
		os.Chtimes(path, at, at))
	if err == nil && s.Backup != "" {
		link := s.seenLinkPath(of.Line)
		err = errors.Join(os.MkdirAll(filepath.Dir(link), dirMode), relink(path, link))
	}
	if err != nil {
		s.trace("could not note the session as seen", "err", err)
	}
}
