package store

import (
	"bytes"
	"errors"
	"hash/crc32"
	"iter"
	"maps"
	"math"
	"os"
	"time"

	"github.com/tidwall/buntdb"
)

// A file is rewritten once it has grown by a quarter and by this much, which
// bounds both its size and the average cost of a write.
const compactionSlack = 16 << 10

// save writes the changes and then the head. Nothing is synced: after a power
// cut the checksums fail and the index is derived again. The lock must be held.
func (x *index) save(logModified time.Time) error {
	if x.err != nil {
		return x.err
	}
	saved := head{x.head.Position, logModified.UnixNano(), make([]byte, fileCount*slotSize, headSize)}
	if copy(saved.slots, x.head.slots) == 0 {
		if err := errors.Join(os.RemoveAll(x.dir), os.Mkdir(x.dir, dirMode)); err != nil {
			return err
		}
	}
	for f := range x.changed {
		slot, err := x.saveKeys(f)
		if err != nil {
			return err
		}
		saved.setSlot(f, slot)
	}
	if len(x.newText) > 0 {
		slot, err := x.saveFile(textFile, x.newText, func() ([]byte, error) { return x.liveText(), nil })
		if err != nil {
			return err
		}
		saved.setSlot(textFile, slot)
	}
	if err := writeAt(headPath(x.dir), saved.encode(), 0); err != nil {
		return err
	}
	x.head = saved
	x.discard()
	x.close()
	return nil
}

func (x *index) saveKeys(f fileID) (slot, error) {
	whole := func() ([]byte, error) { return encodeKeys(x.scan(f, "")) }
	if x.head.slot(f).size == 0 {
		data, err := whole()
		if err != nil {
			return slot{}, err
		}
		return wholeSlot(data), writeAt(x.path(f), data, 0)
	}
	added, err := encodeKeys(maps.All(x.changed[f]))
	if err != nil {
		return slot{}, err
	}
	return x.saveFile(f, added, whole)
}

// saveFile appends to a file or, when it has grown enough, replaces it by whole.
func (x *index) saveFile(f fileID, added []byte, whole func() ([]byte, error)) (slot, error) {
	s := x.head.slot(f)
	if size := int64(s.size) + int64(len(added)); size <= int64(s.compacted)*5/4+compactionSlack {
		grown := slot{uint32(size), crc32.Update(s.crc, crc32.IEEETable, added), s.compacted}
		return grown, writeAt(x.path(f), added, int64(s.size))
	}
	data, err := whole()
	if err = errors.Join(err, x.err); err != nil {
		return slot{}, err
	}
	if int64(len(data)) > math.MaxUint32/2 {
		return slot{}, errors.New(f.name() + " has outgrown the index")
	}
	draft := x.path(f) + ".new"
	if err := os.WriteFile(draft, data, fileMode); err != nil {
		return slot{}, err
	}
	return wholeSlot(data), os.Rename(draft, x.path(f))
}

func wholeSlot(data []byte) slot {
	return slot{uint32(len(data)), crc32.ChecksumIEEE(data), uint32(len(data))}
}

// encodeKeys gives pairs in buntdb's file format, in which a later value for a
// key wins, so that one file may be appended to another.
func encodeKeys(pairs iter.Seq2[string, string]) ([]byte, error) {
	db, err := buntdb.Open(":memory:")
	if err != nil {
		return nil, err
	}
	err = db.Update(func(tx *buntdb.Tx) error {
		for key, value := range pairs {
			if _, _, err := tx.Set(key, value, nil); err != nil {
				return err
			}
		}
		return nil
	})
	var data bytes.Buffer
	err = errors.Join(err, db.Save(&data), db.Close())
	return data.Bytes(), err
}

func writeAt(path string, data []byte, offset int64) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, fileMode)
	if err != nil {
		return err
	}
	_, err = f.WriteAt(data, offset)
	return errors.Join(err, f.Close())
}
