package store

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/tandem/tandem/session"
)

// A session's file under run/hints has a line for each thing that the edit hook
// need not bring up again. If it is lost, the session hears them once more.
func (s *Store) hintsPath(of session.ID) string { return s.RunPath("hints", string(of)) }

// Hinted returns the keys that were passed to MarkHinted.
func (s *Store) Hinted(of session.ID) map[string]bool {
	content, _ := os.ReadFile(s.hintsPath(of))
	hinted := map[string]bool{}
	for key := range strings.SplitSeq(string(content), "\n") {
		hinted[key] = true
	}
	return hinted
}

// MarkHinted appends, so that hooks running side by side lose none of each other's.
func (s *Store) MarkHinted(of session.ID, keys []string) {
	if len(keys) == 0 {
		return
	}
	path := s.hintsPath(of)
	_ = os.MkdirAll(filepath.Dir(path), dirMode) // else opening fails
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, fileMode)
	if err == nil {
		_, err = file.WriteString(strings.Join(keys, "\n") + "\n")
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		s.trace("could not note what the session was told", "err", err)
	}
}

// ForgetHints is for when the conversation that heard them is over.
func (s *Store) ForgetHints(of session.ID) { _ = os.Remove(s.hintsPath(of)) }
