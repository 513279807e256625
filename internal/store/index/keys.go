package index

import (
	"iter"
	"strings"
)

// Set changes a key without loading its shard. The empty value removes it.
func (x *Index) Set(s Section, key, value string) { x.changes[s].set(key, value) }

// Get returns the value of a key, or "" if it has none.
func (x *Index) Get(s Section, key string) string {
	x.finishSpill(s)
	changes := &x.changes[s]
	if value, ok := changes.get(key); ok {
		return value
	}
	shards := x.current.shards[s]
	if changes.flushed != nil && !changes.flushed[hashOf(key)] {
		// A long replay asks for each new issue, only to find that it is new. The saved shards can tell it that, and
		// they are few or none, where each of the current ones would have to be loaded again and again.
		shards = x.saved.shards[s]
	}
	if len(shards) == 0 {
		return ""
	}
	return x.content(s, shards[shardFor(shards, key)], key).get(key)
}

// Scan yields the keys that start with prefix, in order and without the prefix, and their values. It holds one shard
// at a time, and does not see what is set while it runs.
func (x *Index) Scan(s Section, prefix string) iter.Seq2[string, string] {
	return func(yield func(key, value string) bool) {
		x.finishSpill(s)
		for p := range overlay(x.inFiles(s, prefix), x.changes[s].withPrefix(prefix)) {
			if !yield(p.key[len(prefix):], p.value) {
				return
			}
		}
	}
}

// inFiles yields the pairs in the files whose keys start with prefix.
func (x *Index) inFiles(s Section, prefix string) iter.Seq[pair] {
	return func(yield func(pair) bool) {
		shards := x.current.shards[s]
		startsWithin := func(n int) bool { return n < len(shards) && strings.HasPrefix(shards[n].first, prefix) }
		first := shardFor(shards, prefix)
		for n := first; n < len(shards) && (n == first || startsWithin(n)); n++ {
			var pairs []pair
			if startsWithin(n) && startsWithin(n+1) {
				pairs = x.allOf(s, shards[n]) // in the middle of a long scan, which should not fill the cache
			} else {
				pairs = x.content(s, shards[n], prefix).withPrefix(prefix)
			}
			for _, p := range pairs {
				if !yield(p) {
					return
				}
			}
		}
	}
}

// overlay merges pairs with later changes to them, both in order. It leaves out the keys that are removed.
func overlay(pairs iter.Seq[pair], changes []pair) iter.Seq[pair] {
	return func(yield func(pair) bool) {
		emit := func(p pair) (more bool) { return p.value == "" || yield(p) }
		left := changes
		for old := range pairs {
			overridden := false
			for len(left) > 0 && left[0].key <= old.key {
				overridden = left[0].key == old.key
				if !emit(left[0]) {
					return
				}
				left = left[1:]
			}
			if !overridden && !emit(old) {
				return
			}
		}
		for _, p := range left {
			if !emit(p) {
				return
			}
		}
	}
}

// ScanSound is Scan over a whole section that may be damaged. It passes over a file that cannot be read, and leaves
// the index usable, so that the others can still be read.
func (x *Index) ScanSound(s Section) iter.Seq2[string, string] {
	return func(yield func(key, value string) bool) {
		defer func() { x.err = nil }()
		x.Scan(s, "")(yield)
	}
}

// FirstDifference names the first section of x that cannot be read or does not hold what want does. It returns "" if
// there is none.
func (x *Index) FirstDifference(want *Index) string {
	for s := range sectionCount {
		if !sameSequence(x.Scan(s, ""), want.Scan(s, "")) || x.err != nil {
			return s.layout().name
		}
	}
	return ""
}

func sameSequence(a, b iter.Seq2[string, string]) bool {
	nextOfB, stop := iter.Pull2(b)
	defer stop()
	for key, value := range a {
		otherKey, otherValue, ok := nextOfB()
		if !ok || otherKey != key || otherValue != value {
			return false
		}
	}
	_, _, bHasMore := nextOfB()
	return !bHasMore
}
