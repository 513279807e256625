package store

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"iter"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/buntdb"
)

// errStaleIndex means that the index on disk cannot be trusted for this attempt.
var errStaleIndex = errors.New("the index is stale or damaged")

// index is one transaction's view of the index files, each loaded when first
// asked for, under the changes that are not yet saved.
//
// A failure sticks in err and reads as an empty file, so that callers need not
// check every lookup; the transaction checks once, before trusting any result.
type index struct {
	dir    string
	head   head
	loaded map[fileID]*buntdb.DB
	// changed holds the empty string for a key that is removed.
	changed map[fileID]map[string]string
	newText []byte
	err     error
}

func newIndex(dir string) *index {
	return &index{dir: dir, loaded: map[fileID]*buntdb.DB{}, changed: map[fileID]map[string]string{}}
}

func (x *index) fail(err error) {
	if x.err == nil && err != nil {
		x.err = fmt.Errorf("%w: %w", errStaleIndex, err)
	}
}

func (x *index) readHead() {
	data, err := os.ReadFile(headPath(x.dir))
	x.fail(err)
	if head, ok := decodeHead(data); ok {
		x.head = head
	} else {
		x.fail(errors.New("unreadable head"))
	}
}

func (x *index) path(f fileID) string { return filepath.Join(x.dir, f.name()) }

// stream hands read the part of a file that the head vouches for, and then checks it.
func (x *index) stream(f fileID, read func(io.Reader) error) {
	want := x.head.slot(f)
	if want.size == 0 {
		return
	}
	file, err := os.Open(x.path(f))
	if err != nil {
		x.fail(err)
		return
	}
	defer func() { _ = file.Close() }()
	sum := crc32.NewIEEE()
	x.fail(read(io.TeeReader(io.LimitReader(file, int64(want.size)), sum)))
	if sum.Sum32() != want.crc {
		x.fail(fmt.Errorf("wrong checksum for %s", f.name()))
	}
}

// read returns a file's content, or nothing if it is not what the head says.
func (x *index) read(f fileID) []byte {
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

// load reads a buntdb file into memory. Opening it by path would write to it,
// with no lock and no checksum.
func (x *index) load(f fileID) *buntdb.DB {
	db, ok := x.loaded[f]
	if !ok && x.head.slot(f).size > 0 {
		var err error
		if db, err = buntdb.Open(":memory:"); err == nil {
			x.loaded[f] = db
			err = db.Load(bytes.NewReader(x.read(f)))
		}
		x.fail(err)
	}
	return db
}

func (x *index) unload(f fileID) {
	if db := x.loaded[f]; db != nil {
		_ = db.Close() // it has no file
		delete(x.loaded, f)
	}
}

func (x *index) close() {
	for f := range x.loaded {
		x.unload(f)
	}
}

// discard forgets the changes that are not yet saved.
func (x *index) discard() {
	x.changed, x.newText = map[fileID]map[string]string{}, nil
}

func (x *index) get(f fileID, key string) string {
	value, changed := x.changed[f][key]
	if changed {
		return value
	}
	if db := x.load(f); db != nil {
		_ = db.View(func(tx *buntdb.Tx) (err error) {
			value, err = tx.Get(key) // fails only when there is no such key
			return err
		})
	}
	return value
}

// set changes a key without loading its file. The empty value removes it.
func (x *index) set(f fileID, key, value string) {
	if x.changed[f] == nil {
		x.changed[f] = map[string]string{}
	}
	x.changed[f][key] = value
}

// scan yields the keys of one file that start with prefix, in order and without it.
func (x *index) scan(f fileID, prefix string) iter.Seq2[string, string] {
	return func(yield func(key, value string) bool) {
		for _, pair := range x.pairs(f, prefix) {
			if pair.value != "" && !yield(pair.key[len(prefix):], pair.value) {
				return
			}
		}
	}
}

type pair struct{ key, value string }

func (x *index) pairs(f fileID, prefix string) []pair {
	var pairs []pair
	changed := x.changed[f]
	if db := x.load(f); db != nil {
		x.fail(db.View(func(tx *buntdb.Tx) error {
			return tx.AscendGreaterOrEqual("", prefix, func(key, value string) bool {
				within := strings.HasPrefix(key, prefix)
				if _, superseded := changed[key]; within && !superseded {
					pairs = append(pairs, pair{key, value})
				}
				return within
			})
		}))
	}
	saved := len(pairs)
	for key := range maps.Keys(changed) {
		if strings.HasPrefix(key, prefix) {
			pairs = append(pairs, pair{key, changed[key]})
		}
	}
	if len(pairs) > saved {
		slices.SortFunc(pairs, func(a, b pair) int { return strings.Compare(a.key, b.key) })
	}
	return pairs
}

// scanShards is scan over a whole set of shards in turn, holding one in memory at a time.
func (x *index) scanShards(first fileID, prefix string) iter.Seq2[string, string] {
	return func(yield func(key, value string) bool) {
		for f := first; f < min(first+shardCount, fileCount); f++ {
			_, wasLoaded := x.loaded[f]
			for key, value := range x.scan(f, prefix) {
				if !yield(key, value) {
					return
				}
			}
			if !wasLoaded {
				x.unload(f)
			}
		}
	}
}
