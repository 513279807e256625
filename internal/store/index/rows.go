package index

import (
	"io"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Rows returns the values of OpenRows or ClosedRows, in order of key. These files are only ever read from end to end,
// so they are walked in place: loading one into buntdb's tree would take longer than all else that a query does.
func (x *Index) Rows(f File) []string {
	slot := x.head.slot(f)
	var content strings.Builder
	content.Grow(int(slot.size))
	x.stream(f, func(r io.Reader) error {
		_, err := io.Copy(&content, r)
		return err
	})
	if x.err != nil {
		return nil
	}
	// The file is in order up to where it was compacted, and what follows overrides.
	sorted := content.String()[:slot.compacted]
	later := maps.Collect(decodeKeys(content.String()[slot.compacted:]))
	maps.Copy(later, x.changed[f])
	keys := slices.Sorted(maps.Keys(later))

	var rows []string
	for key, row := range decodeKeys(sorted) {
		for len(keys) > 0 && keys[0] < key {
			rows = append(rows, later[keys[0]])
			keys = keys[1:]
		}
		if len(keys) > 0 && keys[0] == key {
			row = later[key]
			keys = keys[1:]
		}
		rows = append(rows, row)
	}
	for _, key := range keys {
		rows = append(rows, later[key])
	}
	return slices.DeleteFunc(rows, func(row string) bool { return row == "" })
}

// decodeKeys is the inverse of encodeKeys, for data that has passed its checksum.
// Each pair is a RESP array: *3, and then "set", the key and the value, each
// after a line with its length.
func decodeKeys(data string) iter.Seq2[string, string] {
	const command, lineEnd = "*3\r\n$3\r\nset\r\n", "\r\n"
	next := func() string {
		end := strings.IndexByte(data, '\r')
		length, _ := strconv.Atoi(data[len("$"):end])
		word := data[end+len(lineEnd):][:length]
		data = data[end+length+2*len(lineEnd):]
		return word
	}
	return func(yield func(key, value string) bool) {
		for data != "" {
			data = data[len(command):]
			key := next()
			value := next()
			if !yield(key, value) {
				return
			}
		}
	}
}
