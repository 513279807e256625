package run

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tandem/tandem/internal/store/storedir"
	"github.com/tandem/tandem/session"
)

// The files under run/briefings say which hook briefs a conversation, and whether it needs another briefing after its
// context was summarised. Hooks may run side by side, so each question is decided by who makes or removes a file.
const briefingsDir = "briefings"

func (f *Files) briefingPath(question string, of session.Actor) string {
	return f.hashedPath(briefingsDir, fmt.Sprintf("%s %s %q %s", question, of.Kind, of.Conversation, of.Process))
}

// ChooseBriefer decides which hook briefs an agent that runs the hooks of several kinds of agent. It returns the first
// candidate that was given for the actor. Where the store cannot be written, it returns whichever is given.
func (f *Files) ChooseBriefer(of session.Actor, candidate session.Kind) session.Kind {
	path := f.briefingPath("briefer", of)
	_ = os.MkdirAll(filepath.Dir(path), storedir.DirMode) // if this fails, so does opening the file
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, storedir.FileMode)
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
		f.dirs.Trace("could not note which hook briefs", "err", err)
	}
	return candidate
}

// MarkCompaction notes that an actor's context is being summarised.
func (f *Files) MarkCompaction(of session.Actor) {
	if err := f.write(f.briefingPath("compacted", of), nil); err != nil {
		f.dirs.Trace("could not note the compaction", "err", err)
	}
}

// TakeCompaction is true once after each MarkCompaction.
func (f *Files) TakeCompaction(of session.Actor) bool {
	return os.Remove(f.briefingPath("compacted", of)) == nil
}
