package store

import (
	"bytes"
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"slices"
)

// History yields the log's records, the newest first, reading only as far back as
// the caller does.
func (tx *Tx) History() iter.Seq[Record] {
	return func(yield func(Record) bool) {
		var tail []byte
		for start := tx.index.head.Offset; start > 0 || len(tail) > 0; {
			cut := bytes.LastIndexByte(tail, '\n')
			if cut < 0 && start > 0 {
				// Doubling keeps the cost of a very long line in proportion to it.
				chunk := make([]byte, min(start, int64(max(32<<10, len(tail)))))
				start -= int64(len(chunk))
				if _, err := tx.log.ReadAt(chunk, start); err != nil {
					tx.index.fail(err)
					return
				}
				tail = append(chunk, tail...) //nolint:makezero // chunk was filled by ReadAt
				continue
			}
			line := trimLine(tail[cut+1:])
			if tail = tail[:max(0, cut)]; len(line) == 0 {
				continue
			}
			record, err := parseRecord(line)
			if tx.index.fail(err); err != nil || !yield(record) {
				return
			}
		}
	}
}

// Creates reports whether the change made a new record.
func (c Change) Creates() bool { return c.Was == nil }

// Revert makes the inverse of a change, leaving alone the fields named to keep.
func (tx *Tx) Revert(c Change, keep ...string) error {
	table, known := tx.table(c.Table)
	if !known {
		return fmt.Errorf("table %q is not in the schema", c.Table)
	}
	inverse := Change{Table: c.Table, Key: c.Key, Set: c.Was, Was: c.Set}
	if c.Set != nil && c.Was != nil {
		var was fields
		if err := json.Unmarshal(c.Was, &was); err != nil {
			return err
		}
		maps.DeleteFunc(was, func(name string, _ json.RawMessage) bool { return slices.Contains(keep, name) })
		inverse.Set = encode(tx, was)
	}
	tx.touch(table, c.Key)
	after, err := inverse.apply(table.logged(c.Key))
	if err != nil {
		return err
	}
	return table.replay(c.Key, after)
}
