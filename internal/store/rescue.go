package store

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/tandem/tandem/journal"
)

// recoverCommand is what the log calls a transaction that rescueIndex made.
const recoverCommand = "recover"

// rescueIndex is called before the index is thrown away. `cp backup .todos/log.jsonl` writes through both names of the
// log, which leaves the index as the only record of what happened after the backup. So if the index has seen more
// transactions than the log has, the difference between the two is set aside as a diverged copy. The lock must be held.
func (s *Store) rescueIndex(log *logFile) error {
	indexed := s.begin(log)
	defer indexed.index.close()
	indexed.index.readHead()
	if indexed.index.err != nil || log.startsWith(indexed.index.head.Position) {
		return nil
	}
	logged := s.begin(log)
	if logged.replayLog() != nil || logged.Seq() >= indexed.Seq() {
		return nil // the caller meets the same damage, and keeps the index
	}

	logged.At, logged.Command = time.Now(), recoverCommand
	for _, name := range indexed.recordNames() {
		from, _ := indexed.table(name.table)
		to, _ := logged.table(name.table)
		record := from.logged(name.key)
		if record == nil || bytes.Equal(record, to.logged(name.key)) {
			continue
		}
		logged.touch(to, name.key)
		_ = to.replay(name.key, record) // fails only for an entry whose issue was in a damaged file
	}
	recovered, err := logged.record()
	if err != nil || len(recovered.Changes) == 0 {
		return err
	}
	line, err := recovered.line()
	if err != nil {
		return err
	}
	older, err := log.readAll()
	if err != nil {
		return s.ioError(err)
	}
	whole := appendLine(older.data[:len(older.data)-len(older.torn)], line)
	path, err := s.setAside(kindDiverged, whole, older.info)
	if err != nil {
		return s.ioError(err)
	}
	s.warn(fmt.Sprintf("%s had %d transactions and was overwritten with %d; the index knew what the rest had done",
		s.LogPath(), indexed.Seq(), logged.Seq()))
	s.warnOfDiverged(asides{kindDiverged: {path}})
	return s.ioError(os.RemoveAll(s.indexDir()))
}

// recordNames lists every record in the index's sound files, each issue before its entries.
func (tx *Tx) recordNames() []recordName {
	var names []recordName
	for f := firstShard; f < fileCount; f++ {
		for indexKey, value := range tx.index.scan(f, "") {
			table, key, _ := strings.Cut(indexKey, " ")
			if table == EntryTable {
				var entry journal.Entry
				_ = json.Unmarshal([]byte(value), &entry) // the file's checksum holds
				key = string(entry.ID)
			}
			if _, known := tx.table(table); known {
				names = append(names, recordName{table, key})
			}
		}
		tx.index.err = nil // a damaged file reads as empty, and must not hide the others
	}
	return names
}
