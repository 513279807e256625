package log

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/tandem/tandem/internal/store/storedir"
	"github.com/tandem/tandem/internal/sys/disk"
)

// reconcile makes the log and its link one file that begins with every other copy, and sets aside the copies for which
// that cannot be. It reads every copy, so it is only for when they are not one file already. The lock must be held.
//
// It returns the log as it was read, if that has stayed in its place.
func (h *Home) reconcile() (keptInPlace *Copy, err error) {
	if h.relinkIdentical() {
		return nil, nil
	}
	copies, err := h.readCopies()
	if err != nil {
		return nil, err
	}
	log := copyAt(copies, h.Path())
	link := copyAt(copies, h.linkPath())
	if log != nil && log.damaged() {
		// Every write is refused with the line's number, until Salvage has compared the log with its link.
		return log, nil
	}
	fates := fatesOf(copies)
	chosen := copies[slices.Index(fates, carriedOn)]

	// What is about to lose its name is saved first, so that a crash at any step leaves everything somewhere.
	for i, c := range copies {
		if err := h.saveBeforeDropping(c, fates[i], chosen); err != nil {
			return nil, err
		}
		if c == log && fates[i] == diverged {
			// The index came with that history, and must not be taken for a record of this one.
			_ = h.dropIndex()
		}
	}
	keptInPlace, err = h.makeLog(chosen, log)
	if err != nil {
		return nil, err
	}
	if chosen.Path == h.mirrorPath() {
		// The mirror must stay a file of its own. The log is now a copy of it, which the next attempt links.
		return nil, nil
	}
	if !chosen.damaged() {
		h.rewriteMirror(chosen.wholeLines(), chosen.info)
	}
	if err := h.makeLink(chosen, link); err != nil {
		// A sandbox may keep the git directory read-only. The log is right, and doctor tells of the link.
		h.Trace("could not link the log into the git directory", "err", err)
		return keptInPlace, nil
	}
	for _, c := range copies {
		if c != log && c != link {
			_ = os.Remove(c.Path) // if it stays, the next command finds it superseded
		}
	}
	return keptInPlace, nil
}

// readCopies reads the copies in order of preference. The link comes before the log: it is what this repository's
// commands have been writing to, while anything may have been put in the log's place.
func (h *Home) readCopies() ([]*Copy, error) {
	beside := h.asides()
	paths := append([]string{h.linkPath(), h.Path()}, beside[kindReplaced]...)
	if !disk.Exists(h.linkPath()) && !disk.Exists(h.Path()) {
		paths = append(paths, beside[kindDiverged]...)
	}
	var copies []*Copy
	for _, path := range paths {
		c, err := readCopy(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, err
		}
		copies = append(copies, c)
	}
	mirror, err := h.readMirror()
	if err != nil {
		return nil, err
	}
	copies = withMirror(copies, mirror)
	if len(copies) == 0 {
		return nil, h.errMissing()
	}
	return copies, nil
}

func fatesOf(copies []*Copy) []fate {
	outlines := make([]outline, len(copies))
	for i, c := range copies {
		outlines[i] = c.outline()
	}
	return chooseLog(outlines)
}

func copyAt(copies []*Copy, path string) *Copy {
	for _, c := range copies {
		if c.Path == path {
			return c
		}
	}
	return nil
}

// saveBeforeDropping keeps what a copy has and the chosen one lacks, less whatever the chosen one has redacted.
func (h *Home) saveBeforeDropping(c *Copy, f fate, chosen *Copy) error {
	ownTornLine := c.torn != nil && !bytes.HasPrefix(chosen.data, c.data)
	nothingToLose := f == superseded && !ownTornLine
	if f == carriedOn || nothingToLose {
		return nil
	}
	kept := *c
	if err := kept.learnRedactions(chosen); err != nil {
		return err
	}
	if f == superseded {
		_, err := h.setAside(kindTorn, kept.torn, c.info)
		return err
	}
	for _, path := range h.Diverged() {
		earlier, err := os.ReadFile(path)
		alreadySetAside := err == nil && path != c.Path && bytes.Equal(earlier, kept.data)
		if alreadySetAside {
			return nil // the same backup was restored twice, or its first name cannot be removed
		}
	}
	_, err := h.setAside(kindDiverged, kept.data, c.info)
	return err
}

// makeLog gives the chosen copy the log's name. It returns the log if that could stay in its place.
func (h *Home) makeLog(chosen, log *Copy) (keptInPlace *Copy, err error) {
	if log != nil && os.SameFile(chosen.info, log.info) {
		return log, nil
	}
	if err := h.MakeDir(); err != nil {
		return nil, err
	}
	identical := log != nil && bytes.Equal(log.data, chosen.data)
	if chosen.Path == h.mirrorPath() {
		if err := replaceFile(h.Path(), chosen.data, chosen.info); err != nil {
			return nil, err
		}
		h.warnOfRestoring(chosen, log)
		return nil, nil
	}
	err = linkExactly(chosen, h.Path())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		// A sandbox that mounts the git directory apart allows no link out of it, so a copy has to do.
		if identical {
			return log, nil
		}
		err = replaceFile(h.Path(), chosen.data, chosen.info)
	}
	if err != nil || identical {
		return nil, err
	}
	h.warnOfRestoring(chosen, log)
	return nil, nil
}

func (h *Home) warnOfRestoring(chosen, log *Copy) {
	switch {
	case log != nil:
		h.Warn(fmt.Sprintf("%s lacked some of the history in %s, which has taken its place", log.Path, chosen.Path))
	case chosen.Path == h.mirrorPath():
		h.Warn("restored " + h.Dir + " from its mirror in the git directory")
	default:
		h.Warn("restored " + h.Dir + " from its link in the git directory")
	}
}

// makeLink gives the chosen copy the link's name.
func (h *Home) makeLink(chosen, link *Copy) error {
	alreadyLinked := link != nil && os.SameFile(chosen.info, link.info)
	if h.Backup == "" || alreadyLinked {
		return nil
	}
	if err := os.MkdirAll(h.Backup, storedir.DirMode); err != nil {
		return err
	}
	return linkExactly(chosen, h.linkPath())
}

// linkExactly gives the file that was read another name. It fails as if the file had gone if another has taken its
// name since, because nobody has compared that one with what it would replace.
func linkExactly(c *Copy, to string) error {
	draft := storedir.FreeDraftPath(to)
	if err := os.Link(c.Path, draft); err != nil {
		return err
	}
	defer func() { _ = os.Remove(draft) }()
	linked, err := os.Stat(draft)
	if err != nil {
		return err
	}
	if !os.SameFile(linked, c.info) {
		return fmt.Errorf("%s was replaced: %w", c.Path, fs.ErrNotExist)
	}
	return renameSynced(draft, to)
}
