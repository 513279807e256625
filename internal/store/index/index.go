// Package index keeps the files that are derived from the log, so that a command reads only the little that it needs.
//
// It holds keys and values in many small files, a row for each issue, and the text that search scans. Package store
// decides what a record of the log means for them. Nothing here is synced: every file has a checksum, and if one fails
// the index is derived again.
package index

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"

	"github.com/tidwall/buntdb"

	"github.com/tandem/tandem/internal/store/log"
)

// ErrUnusable means that the index on disk is missing, damaged or from another log. A reader without the lock also
// meets it when a writer has just compacted a file.
var ErrUnusable = errors.New("the index is stale or damaged")

// Index is one transaction's view of the index files, together with the changes that are not yet saved. A file is
// loaded when it is first asked for.
//
// A file that cannot be read counts as empty, and the failure is kept for [Index.Err]. So callers need not check every
// lookup: the transaction checks once, before it trusts any result.
type Index struct {
	dir    string
	head   head
	loaded map[File]*buntdb.DB
	// changed holds the empty string for a key that is removed.
	changed map[File]map[string]string
	// newText holds the lines that are to be appended to the search text.
	newText []byte
	err     error
}

// Empty returns an index that has seen none of the log. Saving it replaces whatever is in dir.
func Empty(dir string) *Index {
	return &Index{dir: dir, loaded: map[File]*buntdb.DB{}, changed: map[File]map[string]string{}}
}

// Open returns the index that was last saved in dir.
func Open(dir string) *Index {
	x := Empty(dir)
	data, err := os.ReadFile(headPath(dir))
	x.Fail(err)
	saved, ok := decodeHead(data)
	if !ok {
		x.Fail(errors.New("unreadable head"))
		return x
	}
	x.head = saved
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
func (x *Index) Position() log.Position { return x.head.position }

// SetPosition says that the changes so far bring the index up to a position.
func (x *Index) SetPosition(p log.Position) { x.head.position = p }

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

// Discard forgets the changes that are not yet saved.
func (x *Index) Discard() {
	x.changed = map[File]map[string]string{}
	x.newText = nil
}

// Close frees the files that were loaded.
func (x *Index) Close() {
	for f := range x.loaded {
		x.unload(f)
	}
}

func (x *Index) path(f File) string { return filepath.Join(x.dir, f.name()) }

// stream hands read as much of a file as the head knows of, and then checks its checksum. A writer may have appended
// more since.
func (x *Index) stream(f File, read func(io.Reader) error) {
	want := x.head.slot(f)
	if want.size == 0 {
		return
	}
	file, err := os.Open(x.path(f))
	if err != nil {
		x.Fail(err)
		return
	}
	defer func() { _ = file.Close() }()
	sum := crc32.NewIEEE()
	known := io.LimitReader(file, int64(want.size))
	x.Fail(read(io.TeeReader(known, sum)))
	if sum.Sum32() != want.crc {
		x.Fail(fmt.Errorf("wrong checksum for %s", f.name()))
	}
}

// read returns a file's content, or nothing if it is not what the head says.
func (x *Index) read(f File) []byte {
	data := make([]byte, x.head.slot(f).size)
	x.stream(f, func(r io.Reader) error {
		_, err := io.ReadFull(r, data)
		return err
	})
	if x.err != nil {
		return nil
	}
	return data
}

// load reads a buntdb file into memory, and returns nil for one that is empty. Opening it by path would write to it,
// with no lock and no checksum.
func (x *Index) load(f File) *buntdb.DB {
	if db, ok := x.loaded[f]; ok {
		return db
	}
	if x.head.slot(f).size == 0 {
		return nil
	}
	db, err := buntdb.Open(":memory:")
	if err != nil {
		x.Fail(err)
		return nil
	}
	x.loaded[f] = db
	x.Fail(db.Load(bytes.NewReader(x.read(f))))
	return db
}

func (x *Index) unload(f File) {
	if db, ok := x.loaded[f]; ok {
		_ = db.Close() // it is only in memory, so nothing can be lost
		delete(x.loaded, f)
	}
}
