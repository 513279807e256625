package index

import "strings"

// Pairs is the whole of a section in the plain format, in the order of its keys.
type Pairs struct {
	// text is the section's files, end to end. That all keys and values share it is much quicker than a string for each.
	text  string
	spans []span
}

// Len counts the pairs.
func (p Pairs) Len() int { return len(p.spans) }

// Key returns the nth key.
func (p Pairs) Key(n int) string { return p.text[p.spans[n].key:p.spans[n].value] }

// Value returns the nth value.
func (p Pairs) Value(n int) string { return p.text[p.spans[n].value:p.spans[n].end] }

// Pairs reads the whole of a section in the plain format.
func (x *Index) Pairs(s Section) Pairs {
	x.finishSpill(s)
	size := 0
	for _, sh := range x.current.shards[s] {
		size += int(sh.size)
	}
	const usualPair = 45 // bytes
	spans := make([]span, 0, size/usualPair)
	var text strings.Builder
	text.Grow(size)
	addFile := func(data []byte, sorted int) {
		start := uint32(text.Len())
		text.Write(data)
		for at := range standingSpans(data, sorted) {
			if removed := at.value == at.end; !removed {
				spans = append(spans, span{start + at.key, start + at.value, start + at.end})
			}
		}
	}

	if x.changes[s].memory() > 0 {
		var data []byte
		for key, value := range x.Scan(s, "") {
			data = appendPlain(data, pair{key, value})
		}
		addFile(data, len(data))
		return Pairs{text.String(), spans}
	}
	for _, sh := range x.current.shards[s] {
		data, err := x.read(s, sh, x.cache.buffer)
		if err != nil {
			x.Fail(err)
			return Pairs{}
		}
		x.cache.buffer = data
		addFile(data, int(sh.sorted))
	}
	return Pairs{text.String(), spans}
}
