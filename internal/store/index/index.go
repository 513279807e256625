// Package index keeps the files that are derived from the log, so that a command reads only the little that it needs.
//
// It holds a few ordered sets of keys and values, each cut into small files. Package store decides what a record of
// the log means for them. Nothing here is synced: every file has a checksum, and if one fails the index is derived
// again.
package index

import (
	"errors"
	"fmt"
	"os"

	"github.com/tandem/tandem/internal/store/log"
)

// ErrUnusable means that the index on disk is missing, damaged or from another log. A reader without the lock also
// meets it when a writer has just replaced a file.
var ErrUnusable = errors.New("the index is stale or damaged")

// Index is one transaction's view of the index files, together with the changes that are not yet saved. A file is
// loaded when it is first asked for.
//
// A file that cannot be read counts as empty, and the failure is kept for [Index.Err]. So callers need not check every
// lookup: the transaction checks once, before it trusts any result.
type Index struct {
	dir      string
	position log.Position
	// saved is the head that other processes see. The current one differs by the changes that have been flushed.
	saved, current head
	// fromNothing says that no saved head is behind this index, so any files on disk belong to another.
	fromNothing bool

	changes [sectionCount]changes
	// unsavedFiles has the paths of the files that were made since the last save.
	unsavedFiles map[string]bool
	maySpill     bool
	spills       [sectionCount]spill

	cache cache
	err   error
}

// Empty returns an index that has seen none of the log. Saving it replaces whatever is in dir.
func Empty(dir string) *Index {
	return &Index{dir: dir, fromNothing: true, changes: noChanges(), unsavedFiles: map[string]bool{}}
}

// Open returns the index that was last saved in dir.
func Open(dir string) *Index {
	x := &Index{dir: dir, changes: noChanges(), unsavedFiles: map[string]bool{}}
	data, err := os.ReadFile(headPath(dir))
	x.Fail(err)
	x.saved, x.position, err = decodeHead(data)
	x.Fail(err)
	x.current = x.saved
	return x
}

// Err returns the first failure, which wraps [ErrUnusable].
func (x *Index) Err() error { return x.err }

// Fail marks the index as unusable, unless err is nil.
func (x *Index) Fail(err error) {
	if x.err == nil && err != nil {
		x.err = fmt.Errorf("%w: %w", ErrUnusable, err)
	}
}

// Position is how much of the log the index has seen.
func (x *Index) Position() log.Position { return x.position }

// SetPosition says that the changes so far bring the index up to a position.
func (x *Index) SetPosition(p log.Position) { x.position = p }

// Stamp returns a number greater than any that it has returned before, by which values can be put in the log's order.
func (x *Index) Stamp() int {
	x.current.stamps++
	return x.current.stamps
}

// CatchUp hands apply each record that the index has not seen. Apply makes the record's changes to the index.
func (x *Index) CatchUp(from log.Log, apply func(log.Record) error) error {
	if x.err != nil {
		return x.err
	}
	end, err := from.Since(x.Position(), apply)
	if errors.Is(err, log.ErrRewritten) {
		return fmt.Errorf("%w: %w", ErrUnusable, err)
	} else if err != nil {
		return err
	}
	x.SetPosition(end)
	return nil
}

// Discard forgets the changes that are not yet saved, and removes the files that were made for them.
func (x *Index) Discard() {
	for s := range sectionCount {
		x.finishSpill(s)
	}
	x.changes = noChanges()
	x.current = x.saved
	for path := range x.unsavedFiles {
		_ = os.Remove(path) // one that stays is swept up by a later save
	}
	clear(x.unsavedFiles)
}

// Close discards what is not saved, and frees the files that were loaded.
func (x *Index) Close() {
	x.Discard()
	x.cache.empty()
}
