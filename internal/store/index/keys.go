package index

import (
	"bytes"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/buntdb"
)

// Get returns the value of a key, or "" if it has none.
func (x *Index) Get(f File, key string) string {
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

// Set changes a key without loading its file. The empty value removes it.
func (x *Index) Set(f File, key, value string) {
	if x.changed[f] == nil {
		x.changed[f] = map[string]string{}
	}
	x.changed[f][key] = value
}

// Scan yields the keys of one file that start with prefix, in order and without the prefix, and their values.
func (x *Index) Scan(f File, prefix string) iter.Seq2[string, string] {
	return func(yield func(key, value string) bool) {
		for _, pair := range x.pairs(f, prefix) {
			if pair.value == "" {
				continue
			}
			if !yield(pair.key[len(prefix):], pair.value) {
				return
			}
		}
	}
}

type pair struct{ key, value string }

// pairs merges the saved keys that start with prefix and the changed ones, in order. A removed key has no value.
func (x *Index) pairs(f File, prefix string) []pair {
	var pairs []pair
	changed := x.changed[f]
	collect := func(key, value string) (more bool) {
		if !strings.HasPrefix(key, prefix) {
			return false
		}
		if _, isChanged := changed[key]; !isChanged {
			pairs = append(pairs, pair{key, value})
		}
		return true
	}
	if db := x.load(f); db != nil {
		x.Fail(db.View(func(tx *buntdb.Tx) error { return tx.AscendGreaterOrEqual("", prefix, collect) }))
	}
	saved := len(pairs)
	for key, value := range changed {
		if strings.HasPrefix(key, prefix) {
			pairs = append(pairs, pair{key, value})
		}
	}
	if len(pairs) > saved {
		slices.SortFunc(pairs, func(a, b pair) int { return strings.Compare(a.key, b.key) })
	}
	return pairs
}

// ScanShards is Scan over each of a set of shards in turn. It holds one in memory at a time.
func (x *Index) ScanShards(shards Shards, prefix string) iter.Seq2[string, string] {
	return func(yield func(key, value string) bool) {
		for n := range shards.count() {
			f := File(shards) + n
			_, wasLoaded := x.loaded[f]
			for key, value := range x.Scan(f, prefix) {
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

// ScanSoundShards yields every key of every shard, the issues' before the timelines'. It passes over a damaged file
// without failing the index, so that the others can still be read.
func (x *Index) ScanSoundShards() iter.Seq2[string, string] {
	return func(yield func(key, value string) bool) {
		for f := firstIssueShard; f < fileCount; f++ {
			for key, value := range x.Scan(f, "") {
				if !yield(key, value) {
					return
				}
			}
			x.err = nil
		}
	}
}

// FirstDifference names the first file of x that cannot be read or does not hold what want does. It returns "" if
// there is none.
func (x *Index) FirstDifference(want *Index) string {
	for f := range fileCount {
		var same bool
		if f == textFile {
			same = bytes.Equal(x.standingText(), want.standingText())
		} else {
			same = maps.Equal(maps.Collect(x.Scan(f, "")), maps.Collect(want.Scan(f, "")))
		}
		x.unload(f)
		if !same || x.err != nil {
			return f.name()
		}
	}
	return ""
}
