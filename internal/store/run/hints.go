package run

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/tandem/tandem/internal/store/storedir"
	"github.com/tandem/tandem/session"
)

// hintsPath names a file with a line for each thing that the edit hook has told a session, and need not bring up again.
// If it is lost, the session hears them once more.
func (f *Files) hintsPath(of session.ID) string { return f.RunPath("hints", string(of)) }

// Hinted returns the keys that were passed to MarkHinted.
func (f *Files) Hinted(of session.ID) map[string]bool {
	content, _ := os.ReadFile(f.hintsPath(of))
	hinted := map[string]bool{}
	for key := range strings.SplitSeq(string(content), "\n") {
		hinted[key] = true
	}
	return hinted
}

// MarkHinted notes that a session has been told some things. It appends, so that hooks which run side by side keep
// each other's notes.
func (f *Files) MarkHinted(of session.ID, keys []string) {
	if len(keys) == 0 {
		return
	}
	path := f.hintsPath(of)
	_ = os.MkdirAll(filepath.Dir(path), storedir.DirMode) // if this fails, so does opening the file
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, storedir.FileMode)
	if err == nil {
		_, err = file.WriteString(strings.Join(keys, "\n") + "\n")
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		f.dirs.Trace("could not note what the session was told", "err", err)
	}
}

// ForgetHints forgets what a session was told, for when the conversation that heard it is over.
func (f *Files) ForgetHints(of session.ID) { _ = os.Remove(f.hintsPath(of)) }
