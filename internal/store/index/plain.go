package index

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"iter"
	"slices"
	"sort"
	"strings"
)

// plainFormat is for the sections whose keys are too many to load into buntdb's tree in the time that a command has.
// Each pair is the length of its key and the length of its value, as varints, and then the two.
type plainFormat struct{}

func (plainFormat) extension() string { return ".kv" }

func (plainFormat) encode(pairs []pair) ([]byte, error) {
	const usualLengths = 3 // bytes
	data := make([]byte, 0, sizeOf(pairs)+usualLengths*len(pairs))
	for _, p := range pairs {
		data = appendPlain(data, p)
	}
	return data, nil
}

func appendPlain(data []byte, p pair) []byte {
	data = binary.AppendUvarint(data, uint64(len(p.key)))
	data = binary.AppendUvarint(data, uint64(len(p.value)))
	data = append(data, p.key...)
	return append(data, p.value...)
}

// span is where a pair is in a file: the offsets at which its key starts, its value starts, and it ends.
type span struct{ key, value, end uint32 }

func spanAt(data []byte, at uint32) span {
	keyLength, first := binary.Uvarint(data[at:])
	valueLength, second := binary.Uvarint(data[int(at)+first:])
	key := at + uint32(first+second)
	value := key + uint32(keyLength)
	return span{key, value, value + uint32(valueLength)}
}

func compareKeys(data []byte, a, b span) int {
	return bytes.Compare(data[a.key:a.value], data[b.key:b.value])
}

// appendedSpans returns the last pair of each key from an offset on, in the order of the keys.
func appendedSpans(data []byte, from int) []span {
	var spans []span
	for at := uint32(from); int(at) < len(data); at = spans[len(spans)-1].end {
		spans = append(spans, spanAt(data, at))
	}
	// Compacting keeps the first of each key, so the newest are put first.
	slices.SortFunc(spans, func(a, b span) int { return cmp.Or(compareKeys(data, a, b), cmp.Compare(b.key, a.key)) })
	return slices.CompactFunc(spans, func(a, b span) bool { return compareKeys(data, a, b) == 0 })
}

// standingSpans yields the last pair of each key in a file, in the order of the keys.
func standingSpans(data []byte, sorted int) iter.Seq[span] {
	return func(yield func(span) bool) {
		appended := appendedSpans(data, sorted)
		for at := uint32(0); int(at) < sorted; {
			old := spanAt(data, at)
			at = old.end
			overridden := false
			for len(appended) > 0 && compareKeys(data, appended[0], old) <= 0 {
				overridden = compareKeys(data, appended[0], old) == 0
				if !yield(appended[0]) {
					return
				}
				appended = appended[1:]
			}
			if !overridden && !yield(old) {
				return
			}
		}
		slices.Values(appended)(yield)
	}
}

// plainContent is a file, and where its pairs are in the order of their keys. Its memory is reused for the next file,
// so what it returns are copies.
type plainContent struct {
	of shard
	// under starts every key that is here, if the file was only skimmed.
	under string
	data  []byte
	spans []span
}

// seek returns the place of the first key that is not before the given one.
func (c *plainContent) seek(key string) int {
	return sort.Search(len(c.spans), func(n int) bool { return string(c.key(n)) >= key })
}

func (c *plainContent) key(n int) []byte { return c.data[c.spans[n].key:c.spans[n].value] }

func (c *plainContent) get(key string) string {
	n := c.seek(key)
	if n == len(c.spans) || string(c.key(n)) != key {
		return ""
	}
	return string(c.data[c.spans[n].value:c.spans[n].end])
}

func (c *plainContent) withPrefix(prefix string) []pair {
	first, start := c.seek(prefix), []byte(prefix)
	end, size := first, 0
	for ; end < len(c.spans) && bytes.HasPrefix(c.key(end), start); end++ {
		size += int(c.spans[end].end - c.spans[end].key)
	}
	// All the copies share one string, which is much quicker than two for each pair.
	var all strings.Builder
	all.Grow(size)
	pairs := make([]pair, 0, end-first)
	for _, at := range c.spans[first:end] {
		all.Write(c.data[at.key:at.end])
		both := all.String()[all.Len()-int(at.end-at.key):]
		pairs = append(pairs, pair{both[:at.value-at.key], both[at.value-at.key:]})
	}
	return pairs
}
