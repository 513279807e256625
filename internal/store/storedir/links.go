package storedir

import (
	"os"

	"github.com/rogpeppe/go-internal/robustio"

	"github.com/tandem/tandem/internal/sys/disk"
)

// FreeDraftPath returns the name for a file that is about to replace path, and removes any draft that a killed process
// has left there.
func FreeDraftPath(path string) string {
	draft := path + ".new"
	_ = os.Remove(draft)
	return draft
}

// Relink makes to another name for from, and replaces whatever had that name in one step.
func Relink(from, to string) error {
	if disk.SameFile(from, to) {
		return nil
	}
	draft := FreeDraftPath(to)
	if err := os.Link(from, draft); err != nil {
		return err
	}
	if err := robustio.Rename(draft, to); err != nil {
		_ = os.Remove(draft)
		return err
	}
	return nil
}
