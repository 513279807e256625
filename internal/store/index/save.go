package index

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/tandem/tandem/internal/store/storedir"
	"github.com/tandem/tandem/internal/sys/atomicfile"
)

// Flush does all the work of Save but to write the head, so other processes see none of it yet. The log's lock must
// be held.
func (x *Index) Flush() error {
	endsLongReplay := len(x.unsavedFiles) > 0 || x.spills != [sectionCount]spill{}
	for s := range sectionCount {
		if endsLongReplay && x.changes[s].queues {
			x.startSpill(s, overdue)
		}
	}
	for s := range sectionCount {
		if err := x.flush(s, overdue); err != nil {
			return err
		}
	}
	return nil
}

// Save writes the changes and then the head. The log's lock must be held.
func (x *Index) Save() error {
	if err := x.Flush(); err != nil {
		return err
	}
	if err := x.writeHead(); err != nil {
		return err
	}
	leavesOldFiles := x.fromNothing || x.dropsSavedFiles()
	x.saved, x.fromNothing = x.current, false
	x.changes = noChanges()
	clear(x.unsavedFiles)
	x.cache.empty()
	if leavesOldFiles {
		x.sweep()
	}
	return nil
}

func (x *Index) writeHead() error {
	data, err := encodeHead(x.current, x.position)
	if err != nil {
		return err
	}
	if !x.fromNothing {
		return writeAt(headPath(x.dir), data, 0)
	}
	// The old head may be another user's, or linked from a copy of the repository.
	if err := x.prepareDir(); err != nil {
		return err
	}
	return atomicfile.WriteUnsynced(headPath(x.dir), data)
}

// dropsSavedFiles reports whether any shard has been written whole, or has gone, since the last save.
func (x *Index) dropsSavedFiles() bool {
	for s := range sectionCount {
		if !slices.EqualFunc(x.saved.shards[s], x.current.shards[s], func(a, b shard) bool { return a.id == b.id }) {
			return true
		}
	}
	return false
}

// sweep removes every file that the head does not name: those that were replaced, and any that a killed command left.
func (x *Index) sweep() {
	named := map[string]bool{headName: true}
	for s := range sectionCount {
		for _, sh := range x.saved.shards[s] {
			named[s.fileName(sh)] = true
		}
	}
	entries, _ := os.ReadDir(x.dir) // what is not removed now will be by the next sweep
	for _, entry := range entries {
		if !named[entry.Name()] {
			_ = os.RemoveAll(filepath.Join(x.dir, entry.Name()))
		}
	}
}

// prepareDir makes the directory of an index that is derived from nothing, in place of anything else of that name.
func (x *Index) prepareDir() error {
	if !x.fromNothing {
		return nil
	}
	if info, err := os.Lstat(x.dir); err == nil && info.IsDir() {
		return nil
	}
	if err := os.RemoveAll(x.dir); err != nil {
		return err
	}
	return os.Mkdir(x.dir, storedir.DirMode)
}

func writeAt(path string, data []byte, offset int64) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, errWrite := file.WriteAt(data, offset)
	errClose := file.Close()
	return errors.Join(errWrite, errClose)
}
