package store

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/tandem/tandem/internal/fault"
)

// Joined says how a diverged copy was joined to the log.
type Joined struct {
	// Original is where the copy now is.
	Original string
	// Added counts the transactions that the log has gained.
	Added int
	Lost  []Loss
}

// Join adds to the log the transactions of a diverged copy that it lacks. Where both changed the same thing, the log
// stays as it is and the change is listed. What either has redacted goes from both. If Join is killed, it can be
// repeated.
func (s *Store) Join(ctx context.Context, path string) (joined Joined, err error) {
	err = s.exclusive(ctx, func(log *logFile) error {
		if _, err := log.scan(Position{}, func(Record) error { return nil }); err != nil {
			return err
		}
		ours, err := log.readAll()
		if err != nil {
			return s.ioError(err)
		}
		theirs, err := readCopy(path)
		if errors.Is(err, fs.ErrNotExist) {
			return fault.New(fault.NotFound, "%s is gone; another td may have joined it", path)
		} else if err != nil {
			return s.ioError(err)
		}
		joined, err = s.join(log, ours, theirs)
		if err != nil {
			return s.ioError(err)
		}
		// It goes where it was, which may be the only place that a sandbox lets us write.
		joined.Original = filepath.Join(filepath.Dir(path), asideName(kindJoined))
		if err := replaceFile(joined.Original, theirs.data, theirs.info); err != nil {
			return s.ioError(err)
		}
		return s.ioError(os.Remove(path))
	})
	return joined, err
}

func (s *Store) join(log *logFile, ours, theirs *logCopy) (Joined, error) {
	if err := s.setAsideTornLine(log, Position{Offset: int64(len(ours.data) - len(ours.torn))}); err != nil {
		return Joined{}, err
	}
	ours.data = ours.data[:len(ours.data)-len(ours.torn)]
	theirRedactions := redactionsBetween(theirs, ours)
	files, errFiles := s.scrubFiles(*theirRedactions)
	errLearn := theirs.learnRedactions(ours)
	_, errTheirs := theirs.scrub(theirRedactions)
	scrubbed, errOurs := ours.scrub(theirRedactions)
	if err := errors.Join(errFiles, errLearn, errTheirs, errOurs); err != nil {
		return Joined{}, err
	}
	// The copy keeps what shows the secrets until the log is rid of them, so that a killed join can be repeated.
	files = slices.DeleteFunc(files, func(f cleanFile) bool { return f.path == theirs.path })

	j := newJoiner(s.begin(log), s.begin(log))
	lines, err := j.join(ours, theirs)
	if err != nil {
		return Joined{}, err
	}
	joined := Joined{Added: len(lines), Lost: slices.Concat(theirs.unreadable, j.lost)}
	if len(lines) == 0 && !scrubbed {
		return joined, nil
	}
	whole := ours.data
	for _, line := range lines {
		whole = appendLine(whole, line)
	}
	return joined, s.replaceScrubbed(log, whole, files)
}
