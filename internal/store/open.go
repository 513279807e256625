package store

import (
	"bytes"
	"errors"
	"io/fs"
	"os"

	"github.com/tandem/tandem/internal/fault"
)

// settleAttempts bounds how often a command starts again because git clean or the like removed a file under it.
const settleAttempts = 20

// errUnsettled means that the log is missing, or that another copy may know more.
var errUnsettled = errors.New("the copies of the log must be compared")

// openForReading opens the log without the lock, if it is plainly the newest copy.
func (s *Store) openForReading() (*logFile, error) {
	return s.openIf(os.O_RDONLY, func(log *logFile, info fs.FileInfo) bool {
		return s.isLinked(info) || s.isAheadOfLink(log)
	})
}

// openToView opens the log for a reader that the everyday way has let down. It settles the copies if it can.
func (s *Store) openToView(locked bool) (*logFile, error) {
	log, err := s.openForReading()
	if !errors.Is(err, errUnsettled) {
		return log, err
	}
	if locked {
		log, err = s.openLocked(os.O_RDONLY)
		if err == nil {
			s.linkLock()
			return log, nil
		}
	}
	return s.openReadOnly()
}

// openToWrite opens a log that is this store's alone. The lock must be held.
func (s *Store) openToWrite() (*logFile, error) {
	const flag = os.O_RDWR | os.O_APPEND
	log, err := s.openLocked(flag)
	if err != nil {
		return nil, err
	}
	s.linkLock()
	if !s.sharedWithAnother(log) {
		return log, nil
	}
	err = s.unshare(log)
	log.close()
	if err != nil {
		return nil, s.ioError(err)
	}
	return s.openLocked(flag)
}

// openLocked opens the log, after settling its copies if they are not one file. The lock must be held.
func (s *Store) openLocked(flag int) (*logFile, error) {
	log, err := s.openIf(flag, func(log *logFile, info fs.FileInfo) bool {
		if s.isLinked(info) {
			return true
		}
		// Where the link cannot be mended, comparing the two at every write would gain nothing.
		return s.isAheadOfLink(log) && !s.canLink()
	})
	for attempt := 0; errors.Is(err, errUnsettled) && attempt < settleAttempts; attempt++ {
		log, err = s.settleAndOpen(flag)
	}
	if errors.Is(err, errUnsettled) {
		return nil, fault.New(fault.Storage, "%s keeps being removed or replaced", s.LogPath()).
			WithHint("try again when the git clean, git stash or copy that is doing so has finished")
	}
	return log, err
}

// settleAndOpen returns errUnsettled if the files changed under it.
func (s *Store) settleAndOpen(flag int) (*logFile, error) {
	var file *os.File
	standing, err := s.settle()
	if err == nil {
		file, err = os.OpenFile(s.LogPath(), flag, 0)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errUnsettled
	} else if err != nil {
		return nil, s.ioError(err)
	}
	log := &logFile{file}
	// Where the link could not be made, the log is trusted once a comparison has left it in its place.
	info, err := log.Stat()
	settled := err == nil && (s.isLinked(info) || standing.is(info))
	if !settled {
		log.close()
		return nil, errUnsettled
	}
	s.warnOfDiverged(s.asides())
	return log, nil
}

// openIf opens the log, and returns errUnsettled unless trust accepts the very file that was opened.
func (s *Store) openIf(flag int, trust func(*logFile, fs.FileInfo) bool) (*logFile, error) {
	file, err := os.OpenFile(s.LogPath(), flag, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, errUnsettled
	} else if err != nil {
		return nil, s.ioError(err)
	}
	log := &logFile{file}
	beside := s.asides()
	if info, err := log.Stat(); err != nil || len(beside[kindReplaced]) > 0 || !trust(log, info) {
		log.close()
		return nil, errUnsettled
	}
	s.warnOfDiverged(beside)
	return log, nil
}

// openReadOnly is for a store that cannot be settled, since it cannot be written. It opens the copy that would become
// the log, wherever that is.
func (s *Store) openReadOnly() (*logFile, error) {
	copies, err := s.readCopies()
	if err != nil {
		return nil, s.ioError(err)
	}
	var chosen string
	for i, f := range fatesOf(copies) {
		switch f {
		case carriedOn:
			chosen = copies[i].path
		case diverged:
			s.warnOfDiverged(asides{kindDiverged: {copies[i].path}})
		case superseded:
		}
	}
	s.warnOfDiverged(s.asides())
	file, err := os.Open(chosen)
	if err != nil {
		return nil, s.ioError(err)
	}
	return &logFile{file}, nil
}

// isLinked reports whether a file is the one in the git directory, or there is no git directory to ask.
func (s *Store) isLinked(log fs.FileInfo) bool {
	if s.Backup == "" {
		return true
	}
	link, err := os.Stat(s.linkPath())
	return err == nil && os.SameFile(link, log)
}

// isAheadOfLink reports whether the link is missing, or ends in bytes that the log has in the same place. That is how
// cp -r leaves them, and how they stay in a sandbox that cannot mend the link. The bytes hold a line's number, time and
// checksum, which is evidence enough to carry on with the log, though not to drop the link.
func (s *Store) isAheadOfLink(log *logFile) bool {
	link, err := os.Open(s.linkPath())
	if err != nil {
		return errors.Is(err, fs.ErrNotExist)
	}
	defer func() { _ = link.Close() }()
	info, err := link.Stat()
	if err != nil {
		return false
	}
	length := min(info.Size(), 4<<10)
	ours, theirs := make([]byte, length), make([]byte, length)
	_, errOurs := log.ReadAt(ours, info.Size()-length)
	_, errTheirs := link.ReadAt(theirs, info.Size()-length)
	return errOurs == nil && errTheirs == nil && bytes.Equal(ours, theirs)
}

// canLink tries whether the log can be linked into the git directory, before the cost of comparing the two is paid.
func (s *Store) canLink() bool { return s.tryLink() == nil }

func (s *Store) tryLink() error {
	if err := os.MkdirAll(s.Backup, dirMode); err != nil {
		return err
	}
	probe := s.linkPath() + draftSuffix
	_ = os.Remove(probe) // left by a killed process, if by anyone
	if err := os.Link(s.LogPath(), probe); err != nil {
		return err
	}
	return os.Remove(probe)
}

// sharedWithAnother reports whether the log has more names than this store gave it, as after cp -al of the repository.
func (s *Store) sharedWithAnother(log *logFile) bool {
	info, err := log.Stat()
	if err != nil {
		return false
	}
	ours := uint64(1)
	if s.Backup != "" && s.isLinked(info) {
		ours = 2
	}
	return nameCount(info) > ours
}

// unshare gives this store a log and an index of its own, and leaves the shared files to the other repository.
func (s *Store) unshare(log *logFile) error {
	own, err := log.readAll()
	if err != nil {
		return err
	}
	if err := os.RemoveAll(s.indexDir()); err != nil {
		return err
	}
	if s.Backup != "" && !s.canLink() {
		return replaceFile(s.LogPath(), own.data, own.info)
	}
	return s.replaceLog(log, own.data)
}
