package run

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/tandem/tandem/internal/store/storedir"
	"github.com/tandem/tandem/journal"
)

// toldPath names an empty file whose presence says that a listener has been told of an entry.
func (f *Files) toldPath(entry journal.EntryID, listener string) string {
	return f.hashedPath("told", string(entry)+" "+listener)
}

// Told reports whether a listener has been told of an entry.
func (f *Files) Told(entry journal.EntryID, listener string) bool {
	_, err := os.Stat(f.toldPath(entry, listener))
	return err == nil
}

// MarkTold notes that a listener is being told of an entry, and reports whether that is the first time. Of hooks that
// run side by side, only one is first. Where the store cannot be written all are, since twice is better than never.
func (f *Files) MarkTold(entry journal.EntryID, listener string) (first bool) {
	path := f.toldPath(entry, listener)
	_ = os.MkdirAll(filepath.Dir(path), storedir.DirMode) // if this fails, so does opening the file
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, storedir.FileMode)
	if errors.Is(err, fs.ErrExist) {
		return false
	}
	if err == nil {
		err = file.Close()
	}
	if err != nil {
		f.dirs.Trace("could not note that the news was told", "err", err)
	}
	return true
}
