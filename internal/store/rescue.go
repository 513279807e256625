package store

import (
	"bytes"
	"errors"
	"strings"
	"time"

	"github.com/tandem/tandem/internal/store/index"
	"github.com/tandem/tandem/internal/store/log"
	"github.com/tandem/tandem/journal"
)

// rescueIndex is called before the index is thrown away. If a backup was copied over the log while its mirror was
// missing or behind, the index is the only record of what happened after the backup. So if the index has seen more
// transactions than the log has, the difference between the two is set aside as a diverged copy. The lock must be
// held.
func (s *Store) rescueIndex(file *log.File) error {
	indexed := s.beginIndexed(file)
	defer indexed.close()
	if indexed.index.Err() != nil {
		return nil
	}
	_, err := file.Since(indexed.index.Position(), func(Record) error { return nil })
	if !errors.Is(err, log.ErrRewritten) {
		return nil // the log has all that the index has seen
	}
	logged := s.beginEmpty(file)
	defer logged.close()
	logged.index.AllowSpill()
	if err := logged.catchUp(); err != nil {
		return err
	}
	if logged.Seq() >= indexed.Seq() {
		return nil
	}

	logged.At = time.Now()
	logged.Command = log.RecoverCommand
	logged.copyValuesFrom(indexed)
	recovered, err := logged.record()
	if err != nil || len(recovered.Changes) == 0 {
		return err
	}
	return file.SetAsideRecovered(recovered, indexed.Seq())
}

// copyValuesFrom stores every value that another state has differently.
func (tx *Tx) copyValuesFrom(other *Tx) {
	for _, name := range other.valueNames() {
		from, _ := other.table(name.table)
		to, _ := tx.table(name.table)
		value := from.getJSON(name.key)
		if value == nil || bytes.Equal(value, to.getJSON(name.key)) {
			continue
		}
		tx.keepOriginal(to, name.key)
		_ = to.setJSON(name.key, value) // fails only for an entry whose issue was in a damaged file
	}
}

// valueNames lists every value in the index's sound files, each issue before its entries.
func (tx *Tx) valueNames() []valueName {
	var names []valueName
	for key := range tx.index.ScanSound(index.Issues) {
		names = append(names, valueName{IssueTable, key[index.HashLength:]})
	}
	for _, section := range []index.Section{index.Tables, index.Live, index.Locks} {
		for indexKey := range tx.index.ScanSound(section) {
			table, key, _ := strings.Cut(indexKey, " ")
			if _, known := tx.table(table); known {
				names = append(names, valueName{table, key})
			}
		}
	}
	for key := range tx.index.ScanSound(index.Timelines) {
		names = append(names, valueName{EntryTable, string(journal.NewEntryID(splitEntryKey(key)))})
	}
	return names
}
