package log

import (
	"bytes"
	"errors"
	"io/fs"
	"os"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/store/storedir"
)

// ErrNeedsLock means that the quick way of reading cannot be trusted: the log is missing or was changed, or another
// copy of it may know more.
var ErrNeedsLock = errors.New("the copies of the log must be compared")

// reconcileAttempts bounds how often a command starts again because git clean or the like removed a file under it.
const reconcileAttempts = 20

// OpenUnlocked opens the log for an everyday read, which takes no lock. It, and Since on the file, fail with
// [ErrNeedsLock] in any but the everyday case.
func (h *Home) OpenUnlocked() (*File, error) {
	file, err := h.openIf(os.O_RDONLY, (*File).isNewestCopy)
	if err != nil {
		return nil, err
	}
	file.unlocked = true
	return file, nil
}

// OpenToRead opens the log for a reader that OpenUnlocked has turned away. If the lock is held and the store can be
// written, it reconciles the copies of the log.
func (h *Home) OpenToRead(locked bool) (*File, error) {
	file, err := h.openIf(os.O_RDONLY, (*File).isNewestCopy)
	if !errors.Is(err, ErrNeedsLock) {
		return file, err
	}
	if locked {
		file, err = h.openReconciled(os.O_RDONLY)
		if err == nil {
			h.linkLock()
			return file, nil
		}
	}
	return h.openBestCopy()
}

// OpenToWrite opens a log that no other repository shares. The lock must be held.
func (h *Home) OpenToWrite() (*File, error) {
	const flag = os.O_RDWR | os.O_APPEND
	file, err := h.openReconciled(flag)
	if err != nil {
		return nil, err
	}
	h.linkLock()
	if !file.isShared() {
		return file, nil
	}
	err = file.unshare()
	file.Close()
	if err != nil {
		return nil, h.Explain(err)
	}
	return h.openReconciled(flag)
}

// openReconciled opens the log, after reconciling its copies if they are not one file. The lock must be held.
func (h *Home) openReconciled(flag int) (*File, error) {
	file, err := h.openIf(flag, func(file *File) bool {
		if file.isLinked() {
			return true
		}
		// Where a sandbox keeps us from mending the link, comparing the two at every write would gain nothing.
		return file.isAheadOfLink() && !h.canLink()
	})
	for range reconcileAttempts {
		if !errors.Is(err, ErrNeedsLock) {
			return file, err
		}
		file, err = h.reconcileAndOpen(flag)
	}
	if errors.Is(err, ErrNeedsLock) {
		return nil, fault.New(fault.Storage, "%s keeps being removed or replaced", h.Path()).
			WithHint("try again when the git clean, git stash or copy that is doing so has finished")
	}
	return file, err
}

// reconcileAndOpen returns ErrNeedsLock if the files changed under it.
func (h *Home) reconcileAndOpen(flag int) (*File, error) {
	keptInPlace, err := h.reconcile()
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrNeedsLock
	} else if err != nil {
		return nil, h.Explain(err)
	}
	file, err := h.open(flag)
	if err != nil {
		return nil, err
	}
	// Where the link or the mirror could not be mended, the log is trusted once a comparison has left it in its place.
	allAgree := file.checkMirror() && file.isLinked()
	if !allAgree && !file.isUnchanged(keptInPlace) {
		file.Close()
		return nil, ErrNeedsLock
	}
	h.warnOfDiverged(h.Diverged()...)
	return file, nil
}

// openIf opens the log, and returns ErrNeedsLock unless trust accepts the very file that was opened.
func (h *Home) openIf(flag int, trust func(*File) bool) (*File, error) {
	file, err := h.open(flag)
	if err != nil {
		return nil, err
	}
	beside := h.asides()
	continuesMirror := file.checkMirror()
	trusted := continuesMirror && len(beside[kindReplaced]) == 0 && trust(file)
	if !trusted {
		file.Close()
		return nil, ErrNeedsLock
	}
	h.warnOfDiverged(beside[kindDiverged]...)
	return file, nil
}

func (h *Home) open(flag int) (*File, error) {
	file, err := os.OpenFile(h.Path(), flag, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrNeedsLock
	} else if err != nil {
		return nil, h.Explain(err)
	}
	return &File{home: h, file: file}, nil
}

// openBestCopy is for a store that cannot be written. It opens the copy that would become the log, wherever that is.
func (h *Home) openBestCopy() (*File, error) {
	copies, err := h.readCopies()
	if err != nil {
		return nil, h.Explain(err)
	}
	var chosen string
	for i, fate := range fatesOf(copies) {
		if fate == carriedOn {
			chosen = copies[i].Path
		}
		if fate == diverged {
			h.warnOfDiverged(copies[i].Path)
		}
	}
	h.warnOfDiverged(h.Diverged()...)
	file, err := os.Open(chosen)
	if err != nil {
		return nil, h.Explain(err)
	}
	return &File{home: h, file: file}, nil
}

// isNewestCopy reports whether it is clear, without reading any copy whole, that none knows more than this file.
func (f *File) isNewestCopy() bool { return f.isLinked() || f.isAheadOfLink() }

// isLinked reports whether the file is the one in the git directory, or there is no git directory to ask.
func (f *File) isLinked() bool {
	if f.home.Backup == "" {
		return true
	}
	own, errOwn := f.Stat()
	link, errLink := os.Stat(f.home.linkPath())
	return errOwn == nil && errLink == nil && os.SameFile(link, own)
}

// isUnchanged reports whether the file is the one that was read as c. A new file may reuse a removed one's inode, so
// the size and the time are compared too.
func (f *File) isUnchanged(c *Copy) bool {
	info, err := f.Stat()
	if err != nil || c == nil {
		return false
	}
	return os.SameFile(c.info, info) && c.info.Size() == info.Size() && c.info.ModTime().Equal(info.ModTime())
}

// isAheadOfLink reports whether the link is missing, or the file continues it. That is how cp -r of the repository
// leaves them, and how they stay in a sandbox that cannot mend the link.
func (f *File) isAheadOfLink() bool {
	_, continues := f.continues(f.home.linkPath())
	return continues
}

// continues reports whether the copy at path is missing, or ends in bytes that the file has in the same place. Those
// bytes hold a line's number, time and checksum. That is evidence enough to carry on with the file, though not to drop
// the copy. If so, it also returns how much of the file is known to be whole lines of the copy.
func (f *File) continues(path string) (wholeLines int64, continues bool) {
	other, err := os.Open(path)
	if err != nil {
		return 0, errors.Is(err, fs.ErrNotExist)
	}
	defer func() { _ = other.Close() }()
	info, err := other.Stat()
	if err != nil {
		return 0, false
	}
	size := info.Size()
	start := max(0, size-4<<10)
	ours, errOurs := readRange(f.file, start, size)
	theirs, errTheirs := readRange(other, start, size)
	same := errOurs == nil && errTheirs == nil && bytes.Equal(ours, theirs)
	lastNewline := bytes.LastIndexByte(theirs, '\n')
	if !same || lastNewline < 0 {
		return 0, same
	}
	return start + int64(lastNewline) + 1, true
}

// isShared reports whether the file has more names than this store gave it, as after cp -al of the repository.
func (f *File) isShared() bool {
	info, err := f.Stat()
	if err != nil {
		return false
	}
	ownNames := uint64(1)
	if f.home.Backup != "" && f.isLinked() {
		ownNames = 2
	}
	return storedir.NameCount(info) > ownNames
}

// unshare gives this store a log and an index of its own, and leaves the shared files to the other repository.
func (f *File) unshare() error {
	data, info, err := readBytes(f.file)
	if err != nil {
		return err
	}
	if err := f.home.dropIndex(); err != nil {
		return err
	}
	if f.home.Backup != "" && !f.home.canLink() {
		return replaceFile(f.home.Path(), data, info)
	}
	return f.replace(data)
}
