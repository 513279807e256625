package log

import (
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

// Merge works out the transactions that bring a diverged copy's history into ours, and what cannot be brought in. Join
// numbers them.
type Merge func(ours, theirs *Copy) (added []Record, lost []Loss, err error)

// Join adds to the log what merge makes of the diverged copy at path. A secret that was redacted in only one of the
// two is removed from the other as well. If that changes the log, the file is closed and the index removed. A killed
// Join can be repeated. The lock must be held.
func (f *File) Join(path string, merge Merge) (Joined, error) {
	h := f.home
	end, err := f.checkLines()
	if err != nil {
		return Joined{}, err
	}
	theirs, err := readCopy(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Joined{}, fault.New(fault.NotFound, "%s is gone; another td may have joined it", path)
	} else if err != nil {
		return Joined{}, h.Explain(err)
	}
	if err := f.SetAsideUnfinished(end); err != nil {
		return Joined{}, err
	}
	joined, err := f.joinCopy(theirs, merge)
	if err != nil {
		return Joined{}, h.Explain(err)
	}
	// The copy stays in its directory, which may be the only one that a sandbox lets us write to.
	joined.Original = filepath.Join(filepath.Dir(path), asideName(kindJoined))
	if err := replaceFile(joined.Original, theirs.data, theirs.info); err != nil {
		return joined, h.Explain(err)
	}
	return joined, h.Explain(os.Remove(path))
}

func (f *File) joinCopy(theirs *Copy, merge Merge) (Joined, error) {
	ours, err := readWhole(f.file)
	if err != nil {
		return Joined{}, err
	}
	theirRedactions := redactionsBetween(theirs, ours)
	files, err := f.home.scrubFiles(*theirRedactions)
	if err != nil {
		return Joined{}, err
	}
	// The copy's file shows where the secrets are. It stays as it is until the log is rid of them, so that a killed
	// join can be repeated.
	files = slices.DeleteFunc(files, func(file cleanFile) bool { return file.path == theirs.Path })

	if err := theirs.learnRedactions(ours); err != nil {
		return Joined{}, err
	}
	if _, err := theirs.scrub(theirRedactions); err != nil {
		return Joined{}, err
	}
	oursScrubbed, err := ours.scrub(theirRedactions)
	if err != nil {
		return Joined{}, err
	}

	added, lost, err := merge(ours, theirs)
	if err != nil {
		return Joined{}, err
	}
	joined := Joined{Added: len(added), Lost: slices.Concat(theirs.unreadable, lost)}
	if len(added) == 0 && !oursScrubbed {
		return joined, nil
	}
	both := ours.extended()
	for _, record := range added {
		if err := both.add(record); err != nil {
			return Joined{}, err
		}
	}
	return joined, f.replaceScrubbed(both.data, files)
}
