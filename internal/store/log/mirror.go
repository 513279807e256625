package log

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/rogpeppe/go-internal/robustio"

	"github.com/tandem/tandem/internal/store/storedir"
	"github.com/tandem/tandem/internal/sys/disk"
)

// The log and its link are one file, so `cp backup .todos/log.jsonl` overwrites both. The mirror is a second file in
// the git directory, which each writer extends after its append. A log that does not continue the mirror is compared
// with it like any other copy.
//
// The mirror is not synced, and a sandbox may forbid writing it, so it may be behind the log. That fails no command:
// the next writer who can brings it up to date.

// mirrorPath is empty without git, and so names no file.
func (h *Home) mirrorPath() string {
	if h.Backup == "" {
		return ""
	}
	return filepath.Join(h.Backup, "mirror.jsonl")
}

// checkMirror reports whether the file continues the mirror, and notes the answer for Since and Append.
func (f *File) checkMirror() bool {
	f.mirrored, f.continuesMirror = f.continues(f.home.mirrorPath())
	return f.continuesMirror
}

// extendMirror adds the line that was just appended at an offset, after any earlier ones that the mirror lacks. The
// line comes from memory, since the log may be overwritten at any moment.
func (f *File) extendMirror(offset int64, line []byte) error {
	if f.home.Backup == "" || !f.continuesMirror {
		return nil
	}
	mirror, size, err := f.openMirror()
	if err != nil {
		return err
	}
	defer func() { _ = mirror.Close() }()
	missing := offset - size
	if missing < 0 {
		return errors.New("the mirror is longer than the log")
	}
	if _, err := io.CopyN(mirror, io.NewSectionReader(f.file, size, missing), missing); err != nil {
		return err
	}
	_, err = mirror.Write(line)
	return err
}

// openMirror opens the mirror for appending, or makes it, and gives it the log's mode and owner.
func (f *File) openMirror() (mirror *os.File, size int64, err error) {
	path := f.home.mirrorPath()
	like, err := f.Stat()
	if err != nil {
		return nil, 0, err
	}
	old, err := os.Stat(path)
	reusable := err == nil && storedir.NameCount(old) == 1
	if reusable {
		size = old.Size()
	} else if err := f.home.dropMirror(); err != nil {
		return nil, 0, err // it is shared with another repository, as after cp -al
	}
	mirror, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, like.Mode().Perm())
	if err != nil {
		return nil, 0, err
	}
	if !reusable || old.Mode() != like.Mode() {
		disk.GiveOwner(path, like)
		_ = mirror.Chmod(like.Mode().Perm()) // only its owner can
	}
	return mirror, size, nil
}

// rewriteMirror makes the mirror hold a whole log, which must begin with all that the old mirror had.
func (h *Home) rewriteMirror(data []byte, like fs.FileInfo) {
	if h.Backup == "" {
		return
	}
	if err := replaceFile(h.mirrorPath(), data, like); err != nil {
		h.Trace("could not write the mirror of the log", "err", err)
	}
}

// dropMirror removes the mirror, if there is one.
func (h *Home) dropMirror() error {
	if !disk.Exists(h.mirrorPath()) {
		return nil
	}
	return robustio.RemoveAll(h.mirrorPath())
}

// readMirror returns the mirror up to its first bad line, since a power cut may leave anything at the end of a file
// that was not synced. It returns nil if there is no mirror, or it has nothing.
func (h *Home) readMirror() (*Copy, error) {
	mirror, err := readCopy(h.mirrorPath())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if mirror.soundLength == 0 {
		return nil, nil
	}
	if mirror.soundLength == len(mirror.data) {
		return mirror, nil
	}
	mirror.data = mirror.data[:mirror.soundLength]
	return mirror, mirror.parse()
}

// withMirror reorders copies that are in order of preference. The mirror shows what this repository's commands have
// written, so a sound copy that begins with it comes first. If there is none, the mirror itself does.
func withMirror(copies []*Copy, mirror *Copy) []*Copy {
	if mirror == nil {
		return copies
	}
	written := mirror.outline()
	for i, c := range copies {
		if !c.damaged() && c.outline().beginsWith(written) {
			return slices.Concat([]*Copy{c}, copies[:i], copies[i+1:])
		}
	}
	return slices.Concat([]*Copy{mirror}, copies)
}
