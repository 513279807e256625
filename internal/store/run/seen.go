package run

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/tandem/tandem/internal/store/storedir"
	"github.com/tandem/tandem/session"
)

// seenPath names a session's mark. Its modification time is when the session last ran a command, and its content is the
// number of the last notice that the session was told.
func (f *Files) seenPath(line session.ID) string { return f.RunPath("seen", string(line)) }

// seenLinkPath is a hard link to the mark, which outlives git clean. Renewing the mark renews the link too.
func (f *Files) seenLinkPath(line session.ID) string {
	return filepath.Join(f.dirs.Backup, "seen", string(line))
}

// clockSlack is how far ahead a time may be and still count as now. A command that began after ours marks its session
// with a later time than ours, and clocks are set back by small steps all the time.
const clockSlack = time.Minute

// SeenAt is when a session last ran a command. It is never later than now.
//
// If the session's mark is lost or cannot be right, SeenAt makes it again. For that it asks lastWrite when the session
// last wrote to the log. If lastWrite cannot tell, the answer is a guess and no mark is made.
func (f *Files) SeenAt(of session.Session, now time.Time, lastWrite func() (at time.Time, known bool)) time.Time {
	if of.Ended() {
		return of.SeenAt
	}
	mark := modifiedAt(f.seenPath(of.Line))
	if !mark.IsZero() && !inFuture(mark, now) {
		return latestUpTo(now, mark, of.SeenAt)
	}

	// The log knows of the session's writes, and the mark's link of its reads too.
	logged, known := lastWrite()
	if of.SeenAt.After(logged) {
		logged = of.SeenAt
	}
	var linked time.Time
	if f.dirs.Backup != "" {
		linked = modifiedAt(f.seenLinkPath(of.Line))
	}
	seen := latestUpTo(now, logged, linked)
	if inFuture(logged, now) {
		// The clock was set back, so nobody can tell how long the session has been away. Its lease starts again.
		seen = now
	}
	if known {
		f.MarkSeen(of, seen)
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

// MarkSeen renews a session's lease, where the store can be written.
func (f *Files) MarkSeen(of session.Session, now time.Time) {
	err := os.Chtimes(f.seenPath(of.Line), now, now)
	if errors.Is(err, fs.ErrNotExist) {
		f.mark(of, 0, now)
	}
}

// TakeNotices returns the notices that a session has not been told, and notes that it now has been. If run/ is lost or
// cannot be written, it is told them again.
func (f *Files) TakeNotices(of session.Session, now time.Time) []session.Notice {
	if len(of.Notices) == 0 {
		return nil
	}
	content, _ := os.ReadFile(f.seenPath(of.Line))
	told, _ := strconv.Atoi(string(content))
	newest := of.Notices[len(of.Notices)-1]
	for i, notice := range of.Notices {
		if notice.Number > told {
			f.mark(of, newest.Number, now)
			return of.Notices[i:]
		}
	}
	return nil
}

// Forget removes the mark of a session that has ended with no successor.
func (f *Files) Forget(of session.Session) {
	_ = os.Remove(f.seenPath(of.Line))
	if f.dirs.Backup != "" {
		_ = os.Remove(f.seenLinkPath(of.Line))
	}
}

func (f *Files) mark(of session.Session, notice int, at time.Time) {
	if err := f.writeMark(of.Line, notice, at); err != nil {
		f.dirs.Trace("could not note the session as seen", "err", err)
	}
}

// writeMark writes into the existing file, since replacing it would part it from its link.
func (f *Files) writeMark(line session.ID, notice int, at time.Time) error {
	path := f.seenPath(line)
	if err := os.MkdirAll(filepath.Dir(path), storedir.DirMode); err != nil {
		return err
	}
	if err := os.WriteFile(path, []byte(strconv.Itoa(notice)), storedir.FileMode); err != nil {
		return err
	}
	if err := os.Chtimes(path, at, at); err != nil {
		return err
	}
	if f.dirs.Backup == "" {
		return nil
	}
	link := f.seenLinkPath(line)
	if err := os.MkdirAll(filepath.Dir(link), storedir.DirMode); err != nil {
		return err
	}
	return storedir.Relink(path, link)
}
