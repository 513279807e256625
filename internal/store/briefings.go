package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tandem/tandem/session"
)

// The files under run/briefings say which hook briefs a conversation, and whether a briefing is
// owed. Hooks may run side by side, so each question is settled by making or removing a file.
const briefingsDir = "briefings"

func (s *Store) briefingPath(question string, of session.Actor) string {
	return s.hashedRunPath(briefingsDir, fmt.Sprintf("%s %s %q %s", question, of.Kind, of.Conversation, of.Process))
}

// ChooseBriefer returns the first candidate that was put forward for an actor. Where
// the store cannot be written, every candidate is chosen.
func (s *Store) ChooseBriefer(of session.Actor, candidate session.Kind) session.Kind {
	path := s.briefingPath("briefer", of)
	_ = os.MkdirAll(filepath.Dir(path), dirMode) // else opening fails
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, fileMode)
	if errors.Is(err, fs.ErrExist) {
		first, _ := os.ReadFile(path)
		return session.Kind(first)
	}
	if err == nil {
		_, err = file.WriteString(string(candidate))
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		_ = os.Remove(path) // an empty file would choose nobody
		s.trace("could not note which hook briefs", "err", err)
	}
	return candidate
}

// MarkCompaction notes that an actor's context is being summarised.
func (s *Store) MarkCompaction(of session.Actor) {
	if err := s.keepRunFile(s.briefingPath("compacted", of), nil); err != nil {
		s.trace("could not note the compaction", "err", err)
	}
}

// TakeCompaction is true once after each MarkCompaction.
func (s *Store) TakeCompaction(of session.Actor) bool {
	return os.Remove(s.briefingPath("compacted", of)) == nil
}
