package store

import (
	"bytes"
	"fmt"
	"time"

	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
)

// Tx is one transaction: the whole state at one moment, and the caller's changes
// to it. Lookups and changes return no error. If the index lets one down, the
// transaction's result is thrown away and it is run again on a fresh index.
type Tx struct {
	// These say when, by whom and how, on the log's line.
	At      time.Time
	Session session.ID
	Command string
	Source  journal.Source

	store *Store
	log   *logFile
	index *index
	// unsaved says that the index on disk is behind the one in memory.
	unsaved bool

	touched []touch
	seen    map[recordName]bool
	tables  map[string]table
	// invalid is a value that could not be encoded.
	invalid   error
	redaction *RedactionPlan
}

// table is what the log needs of any table: its records as JSON.
type table interface {
	name() string
	// logged is nil for a record that does not exist.
	logged(key string) []byte
	// replay sets the record, or removes it given nil, and all derived from it.
	replay(key string, value []byte) error
}

type recordName struct{ table, key string }

type touch struct {
	recordName
	before []byte
}

func (s *Store) begin(log *logFile) *Tx {
	return &Tx{store: s, log: log, index: newIndex(s.indexDir()), seen: map[recordName]bool{}}
}

func (tx *Tx) run(fn func(*Tx) error) error {
	if tx.index.err != nil {
		return tx.index.err
	}
	err := fn(tx)
	if tx.index.err != nil {
		return tx.index.err
	}
	return err
}

// Seq counts the transactions before this one. It changes with every write.
func (tx *Tx) Seq() int64 { return tx.index.head.Seq }

// Changed reports whether the transaction has anything to write.
func (tx *Tx) Changed() bool {
	record, err := tx.record()
	return err != nil || len(record.Changes) > 0
}

// touch remembers a record as it was before the transaction first changed it.
func (tx *Tx) touch(t table, key string) {
	if name := (recordName{t.name(), key}); !tx.seen[name] {
		tx.seen[name] = true
		tx.touched = append(tx.touched, touch{name, t.logged(key)})
	}
}

func (tx *Tx) record() (Record, error) {
	record := Record{Version: formatVersion, Seq: tx.Seq() + 1, At: tx.At.UTC(), Session: tx.Session, Command: tx.Command, Source: tx.Source}
	for _, t := range tx.touched {
		table, known := tx.table(t.table)
		if !known {
			return record, fmt.Errorf("table %q is not in the schema", t.table)
		}
		after := table.logged(t.key)
		if bytes.Equal(t.before, after) {
			continue
		}
		set, was, err := difference(t.before, after)
		if err != nil {
			return record, err
		}
		record.Changes = append(record.Changes, Change{t.table, t.key, set, was})
	}
	if tx.index.err != nil {
		return record, tx.index.err
	}
	return record, tx.invalid
}

func (tx *Tx) table(name string) (table, bool) {
	if tx.tables == nil {
		tx.tables = map[string]table{}
		for _, t := range tx.schema() {
			tx.tables[t.name()] = t
		}
	}
	t, known := tx.tables[name]
	return t, known
}

// replayLog applies the lines that the index has not seen.
func (tx *Tx) replayLog() (err error) {
	tx.index.head.Position, err = tx.log.scan(tx.index.head.Position, tx.replay)
	return err
}

func (tx *Tx) replay(r Record) error {
	tx.noteWrite(r)
	for _, change := range r.Changes {
		table, known := tx.table(change.Table)
		if !known {
			return errNewerFormat
		}
		var before []byte
		if change.Was != nil {
			before = table.logged(change.Key)
		}
		after, err := change.apply(before)
		if err == nil {
			err = table.replay(change.Key, after)
		}
		if tx.index.err != nil {
			return tx.index.err
		} else if err != nil {
			return err
		}
	}
	return nil
}

func encode[V any](tx *Tx, v V) []byte {
	data, err := marshal(v)
	if err != nil {
		tx.invalid = err
	}
	return data
}
