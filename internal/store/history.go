package store

import (
	"encoding/json"
	"fmt"
	"iter"

	"github.com/tandem/tandem/internal/store/log"
)

// History yields the log's records, the newest first, reading only as far back as the caller does. A long
// transaction comes as several records, and the last of them to come has Part 0.
func (tx *Tx) History() iter.Seq[Record] {
	return func(yield func(Record) bool) {
		for record, err := range tx.log.Before(tx.index.Position()) {
			if err != nil {
				// Deriving the index again reads the whole log, and so reports the damage with its line.
				tx.index.Fail(err)
				return
			}
			if !yield(record) {
				return
			}
		}
	}
}

// Revert makes the inverse of a change. It leaves alone the fields that are named in keep.
func (tx *Tx) Revert(c Change, keep ...string) error {
	table, known := tx.table(c.Table)
	if !known {
		return fmt.Errorf("table %q is not in the schema", c.Table)
	}
	inverse := Change{Table: c.Table, Key: c.Key, Set: c.Was, Was: c.Set}
	changesFields := c.Set != nil && c.Was != nil
	if changesFields {
		var was log.Fields
		if err := json.Unmarshal(c.Was, &was); err != nil {
			return err
		}
		for _, name := range keep {
			delete(was, name)
		}
		inverse.Set = encode(tx, was)
	}
	tx.keepOriginal(table, c.Key)
	return applyTo(table, inverse)
}
