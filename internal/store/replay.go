package store

import (
	"slices"

	fastjson "github.com/segmentio/encoding/json"

	"github.com/tandem/tandem/internal/store/log"
	"github.com/tandem/tandem/journal"
)

// catchUp replays the records that the index has not seen.
func (tx *Tx) catchUp() error { return tx.index.CatchUp(tx.log, tx.replay) }

// replay makes a record's changes to the tables. However many records it is given, an index that may spill stays small.
func (tx *Tx) replay(record Record) error {
	const spillEvery = 1000 // changes, since a record of format 1 may hold a whole import
	tx.noteLastWrite(record)
	for changes := range slices.Chunk(record.Changes, spillEvery) {
		if err := tx.replayChanges(changes); err != nil {
			return err
		}
		tx.index.Spill()
	}
	return nil
}

// replayChanges stores an issue's new entries together, since each would otherwise rewrite the issue to count itself.
func (tx *Tx) replayChanges(changes []Change) error {
	var timeline []journal.Entry
	storeTimeline := func() error {
		if len(timeline) == 0 {
			return nil
		}
		err := tx.Entries().set(timeline...)
		timeline = timeline[:0]
		return tx.blame(err)
	}
	var entry journal.Entry
	for _, change := range changes {
		entry = journal.Entry{}
		addsEntry := change.Table == EntryTable && change.Creates()
		if addsEntry {
			if err := fastjson.Unmarshal(change.Set, &entry); err != nil {
				return tx.blame(err)
			}
		}
		continuesTimeline := addsEntry && len(timeline) > 0 && timeline[0].Issue == entry.Issue
		if !continuesTimeline {
			if err := storeTimeline(); err != nil {
				return err
			}
		}
		if addsEntry {
			timeline = append(timeline, entry)
		} else if err := tx.replayChange(change); err != nil {
			return err
		}
	}
	return storeTimeline()
}

// replayChange makes one change to its table.
func (tx *Tx) replayChange(change Change) error {
	table, known := tx.table(change.Table)
	if !known {
		return log.Unfit(log.ErrNewerFormat)
	}
	return tx.blame(applyTo(table, change))
}

// blame takes the outcome of a change. A failure of the index comes first, since it may be why the change did not
// fit. Any other is the change's own, and is marked [log.Unfit].
func (tx *Tx) blame(err error) error {
	if tx.index.Err() != nil {
		return tx.index.Err()
	}
	if err != nil {
		return log.Unfit(err)
	}
	return nil
}

func applyTo(t table, change Change) error {
	var before []byte
	if !change.Creates() {
		before = t.getJSON(change.Key)
	}
	after, err := change.Apply(before)
	if err != nil {
		return err
	}
	return t.setJSON(change.Key, after)
}
