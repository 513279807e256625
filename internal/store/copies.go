package store

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tandem/tandem/internal/fault"
)

// The kinds of file that lie beside the log or its link, named log.jsonl.KIND-TIME.
const (
	// kindDiverged has transactions that the log lacks, and waits for doctor --fix to join it.
	kindDiverged = "diverged"
	// kindJoined is a diverged copy that has been joined.
	kindJoined = "joined"
	// kindReplaced is a link that the first release put aside without comparing it with the log.
	kindReplaced = "replaced"
	kindDamaged  = "damaged"
	kindTorn     = "torn"
)

func asideName(kind string) string {
	return fmt.Sprintf("%s.%s-%d", logName, kind, time.Now().UnixNano())
}

// asides are the paths of the files beside the log and its link, by kind, the oldest first.
type asides map[string][]string

func (s *Store) asides() asides {
	found := asides{}
	for _, dir := range s.dirs() {
		entries, _ := os.ReadDir(dir) // a directory that git clean has removed has none
		for _, entry := range entries {
			suffix, beside := strings.CutPrefix(entry.Name(), logName+".")
			if kind, _, dated := strings.Cut(suffix, "-"); beside && dated {
				found[kind] = append(found[kind], filepath.Join(dir, entry.Name()))
			}
		}
	}
	return found
}

// Diverged lists the copies of the log that wait to be joined to it.
func (s *Store) Diverged() []string { return s.asides()[kindDiverged] }

// warnOfDiverged makes every command say that there is history which it cannot see.
func (s *Store) warnOfDiverged(beside asides) {
	for _, path := range beside[kindDiverged] {
		s.warnOnce("the log has diverged: " + path + " has history that is missing here; join it with: td doctor --fix")
	}
}

// settle makes the log and its link one file that begins with every other copy, and sets aside the copies for which
// that cannot be. It reads every copy, so it is only for when they are not one file already. The lock must be held.
//
// It returns the log as it was read, if that has stayed in its place.
func (s *Store) settle() (standing *logCopy, err error) {
	copies, err := s.readCopies()
	if err != nil {
		return nil, err
	}
	log, link := copyAt(copies, s.LogPath()), copyAt(copies, s.linkPath())
	if log != nil && log.damaged() {
		// Every write is refused with the line's number, until Salvage has compared the log with its link.
		return log, nil
	}
	fates := fatesOf(copies)
	chosen := copies[slices.Index(fates, carriedOn)]

	// What is about to lose its name is saved first, so that a crash at any step leaves everything somewhere.
	for i, c := range copies {
		if err := s.saveBeforeDropping(c, fates[i], chosen); err != nil {
			return nil, err
		}
		if c == log && fates[i] == diverged {
			// The index came with that history, and must not be taken for a record of this one.
			_ = os.RemoveAll(s.indexDir())
		}
	}
	standing, err = s.makeLog(chosen, log)
	if err != nil {
		return nil, err
	}
	if err := s.makeLink(chosen, link); err != nil {
		// A sandbox may keep the git directory read-only. The log is right, and doctor tells of the link.
		s.trace("could not link the log into the git directory", "err", err)
		return standing, nil
	}
	for _, c := range copies {
		if c != log && c != link {
			_ = os.Remove(c.path) // if it stays, the next command finds it superseded
		}
	}
	return standing, nil
}

// readCopies reads the copies in order of preference. The link comes first: it is what this repository's commands have
// been writing to, while anything may have been put in the log's place.
func (s *Store) readCopies() ([]*logCopy, error) {
	beside := s.asides()
	paths := append([]string{s.linkPath(), s.LogPath()}, beside[kindReplaced]...)
	if !exists(s.linkPath()) && !exists(s.LogPath()) {
		paths = append(paths, beside[kindDiverged]...)
	}
	var copies []*logCopy
	for _, path := range paths {
		c, err := readCopy(path)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, err
		}
		copies = append(copies, c)
	}
	if len(copies) == 0 {
		return nil, s.missing()
	}
	return copies, nil
}

func fatesOf(copies []*logCopy) []fate {
	outlines := make([]outline, len(copies))
	for i, c := range copies {
		outlines[i] = c.outline()
	}
	return chooseLog(outlines)
}

func copyAt(copies []*logCopy, path string) *logCopy {
	for _, c := range copies {
		if c.path == path {
			return c
		}
	}
	return nil
}

// saveBeforeDropping keeps what a copy has and the chosen one lacks, less whatever the chosen one has redacted.
func (s *Store) saveBeforeDropping(c *logCopy, f fate, chosen *logCopy) error {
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
		_, err := s.setAside(kindTorn, kept.torn, c.info)
		return err
	}
	for _, path := range s.asides()[kindDiverged] {
		if earlier, err := os.ReadFile(path); err == nil && path != c.path && bytes.Equal(earlier, kept.data) {
			return nil // the same backup was restored twice, or its first name cannot be removed
		}
	}
	_, err := s.setAside(kindDiverged, kept.data, c.info)
	return err
}

// setAside stores data where git clean spares it or, if a sandbox forbids that, beside the log.
func (s *Store) setAside(kind string, data []byte, like fs.FileInfo) (path string, err error) {
	for _, dir := range s.dirs() {
		path = filepath.Join(dir, asideName(kind))
		if err = replaceFile(path, data, like); err == nil {
			break
		}
	}
	return path, err
}

// makeLog gives the chosen copy the log's name. It returns the log if that could stay.
func (s *Store) makeLog(chosen, log *logCopy) (standing *logCopy, err error) {
	if log != nil && os.SameFile(chosen.info, log.info) {
		return log, nil
	}
	if err := s.makeDir(); err != nil {
		return nil, err
	}
	identical := log != nil && bytes.Equal(log.data, chosen.data)
	err = linkExactly(chosen, s.LogPath())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		// A sandbox that mounts the git directory apart allows no link out of it, so a copy has to do.
		if identical {
			return log, nil
		}
		err = replaceFile(s.LogPath(), chosen.data, chosen.info)
	}
	switch {
	case err != nil, identical:
	case log == nil:
		s.warn("restored " + s.Dir + " from its link in the git directory")
	default:
		s.warn(fmt.Sprintf("%s lacked some of the history in %s, which has taken its place", log.path, chosen.path))
	}
	return nil, err
}

// makeLink gives the chosen copy the link's name.
func (s *Store) makeLink(chosen, link *logCopy) error {
	alreadyLinked := link != nil && os.SameFile(chosen.info, link.info)
	if s.Backup == "" || alreadyLinked {
		return nil
	}
	if err := os.MkdirAll(s.Backup, dirMode); err != nil {
		return err
	}
	return linkExactly(chosen, s.linkPath())
}

// linkExactly gives the file that was read another name. It fails as if the file had gone if another has taken its
// name since, because nobody has compared that one with what it would replace.
func linkExactly(c *logCopy, to string) error {
	draft := to + draftSuffix
	_ = os.Remove(draft) // left by a killed process, if by anyone
	if err := os.Link(c.path, draft); err != nil {
		return err
	}
	defer func() { _ = os.Remove(draft) }()
	linked, err := os.Stat(draft)
	if err != nil {
		return err
	}
	if !os.SameFile(linked, c.info) {
		return fmt.Errorf("%s was replaced: %w", c.path, fs.ErrNotExist)
	}
	return renameSynced(draft, to)
}

// refuseToForget stops Init from starting an empty log where the only history left is one that needs a decision.
func (s *Store) refuseToForget() error {
	beside := s.asides()
	old := slices.Concat(beside[kindJoined], beside[kindDamaged])
	if len(old) == 0 {
		return nil
	}
	newest := old[len(old)-1]
	return fault.New(fault.Conflict, "the log is gone, but an earlier history is still in %s", newest).
		WithHint("carry on from it by copying it to %s and running td doctor --fix, or move it away to start afresh",
			s.LogPath())
}
