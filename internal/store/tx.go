package store

import (
	"bytes"
	"encoding/json"
	"fmt"
	"iter"
	"time"

	"github.com/tandem/tandem/internal/store/index"
	"github.com/tandem/tandem/internal/store/log"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
)

// Tx is one transaction: the whole state at one moment, and the caller's changes to it.
//
// Lookups and changes return no error. If a file of the index cannot be read, the transaction's result is thrown away
// and it is run again on a new index.
type Tx struct {
	// At, Session, Command and Source go into the log's record, and say when, by whom and how the changes were made.
	At      time.Time
	Session session.ID
	Command string
	Source  journal.Source

	store *Store
	log   log.Log
	index *index.Index
	// indexBehind says that the index on disk has seen less of the log than the one in memory.
	indexBehind bool

	// originals are the values that the transaction has stored, as they were before, in the order of their first change.
	originals   []original
	hasOriginal map[valueName]bool
	tables      map[string]table
	// bulk is more changes, which follow the others. It may be nil.
	bulk iter.Seq2[Change, error]
	// invalid says why a value could not be stored. It fails the commit.
	invalid error

	// file is the same log as a file. Only a redaction needs it, since that rewrites the file and its copies.
	file      *log.File
	redaction *RedactionPlan
	// shared is nil unless the clone is in a team.
	shared *sharing
}

// valueName names one value of one table.
type valueName struct{ table, key string }

type original struct {
	valueName
	// value is nil for one that did not exist.
	value []byte
}

// beginIndexed starts a transaction on the state that the index has saved.
func (s *Store) beginIndexed(file *log.File) *Tx { return s.begin(file, index.Open(s.home.IndexDir())) }

// beginEmpty starts a transaction on the state before the log's first record. It reads no file of the index.
func (s *Store) beginEmpty(file *log.File) *Tx { return s.begin(file, index.Empty(s.home.IndexDir())) }

func (s *Store) begin(file *log.File, x *index.Index) *Tx {
	return &Tx{store: s, log: file, file: file, index: x, hasOriginal: map[valueName]bool{}}
}

func (tx *Tx) close() { tx.index.Close() }

// run calls fn. A failure of the index takes the place of fn's result, which may rest on a lookup that came back empty.
// It takes the place of a panic too, since fn may count on a record that it knows to be there.
func (tx *Tx) run(fn func(*Tx) error) (result error) {
	if err := tx.index.Err(); err != nil {
		return err
	}
	defer func() {
		if err := tx.index.Err(); err != nil {
			_ = recover()
			result = err
		}
	}()
	return fn(tx)
}

// Seq counts the log's records before this transaction. It changes with every write.
func (tx *Tx) Seq() int64 { return tx.index.Position().Seq }

// Changed reports whether the transaction has anything to write.
func (tx *Tx) Changed() bool {
	record, err := tx.record()
	return err != nil || !tx.isEmpty(record)
}

// keepOriginal is called before a value is changed. The first time, it notes what the value was.
func (tx *Tx) keepOriginal(t table, key string) {
	name := valueName{t.name(), key}
	if !tx.hasOriginal[name] {
		tx.hasOriginal[name] = true
		tx.originals = append(tx.originals, original{name, t.getJSON(key)})
	}
}

// record compares each value that was stored with its original, and returns the differences as a record for the log.
func (tx *Tx) record() (Record, error) {
	record := Record{
		Seq: tx.Seq() + 1, ID: log.NewTransactionID(),
		At: tx.At.UTC(), Session: tx.Session, Command: tx.Command, Source: tx.Source,
	}
	for _, before := range tx.originals {
		table, known := tx.table(before.table)
		if !known {
			return record, fmt.Errorf("table %q is not in the schema", before.table)
		}
		after := table.getJSON(before.key)
		if bytes.Equal(before.value, after) {
			continue
		}
		change, err := log.NewChange(before.table, before.key, before.value, after)
		if err != nil {
			return record, err
		}
		record.Changes = append(record.Changes, change)
	}
	if err := tx.index.Err(); err != nil {
		return record, err
	}
	return record, tx.invalid
}

// commit appends the transaction's changes to the log, and brings the index up to date.
func (tx *Tx) commit() error {
	record, err := tx.record()
	if err != nil || tx.isEmpty(record) {
		return err
	}
	if tx.redaction != nil {
		return tx.commitRedaction(record)
	}
	end, err := tx.log.Append(tx.index.Position(), tx.indexing(log.Split(record, tx.bulk)))
	if err != nil {
		return err
	}
	tx.store.home.Trace("appended", "seq", end.Seq, "lines", end.Seq-tx.Seq())

	// The command has now succeeded. If the index cannot be saved, the next command brings it up to date.
	if !tx.indexBehind {
		tx.index.SetPosition(end)
		tx.saveIndex()
	}
	return nil
}

func (tx *Tx) isEmpty(record Record) bool { return len(record.Changes) == 0 && tx.bulk == nil }

// indexing replays each line on its way to the log, so that the index always equals a replay of the log. Other
// processes see none of that until the index is saved. A line that does not fit fails the transaction.
func (tx *Tx) indexing(lines iter.Seq2[Record, error]) iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		tx.index.Discard()
		for line, err := range lines {
			if err == nil && !tx.indexBehind {
				err = tx.indexLine(line)
			}
			if !yield(line, err) {
				return
			}
		}
	}
}

func (tx *Tx) indexLine(line Record) error {
	err := tx.replay(line)
	if err != nil && tx.index.Err() == nil {
		return err
	}
	if err == nil && line.Commit && line.Part > 0 {
		// From the commit mark until the index is saved, readers have to wait. So the slow part of saving comes first.
		err = tx.index.Flush()
	}
	if err != nil {
		tx.store.home.Trace("left the index behind", "err", err)
		tx.indexBehind = true
	}
	return nil
}

// saveIndex writes the index. A failure only costs the next command time, so it is not an error.
func (tx *Tx) saveIndex() {
	if err := tx.index.Save(); err != nil {
		tx.store.home.Trace("could not save the index", "err", err)
		return
	}
	tx.indexBehind = false
}

// encode returns a value as JSON. If it cannot, the transaction fails when it commits.
func encode[V any](tx *Tx, value V) []byte {
	data, err := log.Marshal(value)
	if err != nil {
		tx.invalid = err
	}
	return data
}

// decode reads JSON from the index, and gives the zero value for "". If it cannot, the index is unusable.
func decode[V any](tx *Tx, stored string) V {
	var value V
	if stored != "" {
		tx.index.Fail(json.Unmarshal([]byte(stored), &value))
	}
	return value
}
