package index

import (
	"bytes"
	"errors"
	"hash/crc32"
	"iter"
	"maps"
	"math"
	"os"

	"github.com/tidwall/buntdb"

	"github.com/tandem/tandem/internal/store/storedir"
	"github.com/tandem/tandem/internal/sys/atomicfile"
)

// compactionSlack is how much a file must grow, beyond a quarter of its size, before it is written whole again. That
// bounds both its size and the average cost of a write.
const compactionSlack = 16 << 10

// Save writes the changes and then the head. The log's lock must be held.
func (x *Index) Save() error {
	if x.err != nil {
		return x.err
	}
	if x.head.slots == nil {
		// This index was derived from the start of the log, so any files on disk belong to another.
		if err := os.RemoveAll(x.dir); err != nil {
			return err
		}
		if err := os.Mkdir(x.dir, storedir.DirMode); err != nil {
			return err
		}
	}
	saved := head{position: x.head.position, slots: make([]byte, slotsSize, headSize)}
	copy(saved.slots, x.head.slots)
	for f := range x.changed {
		slot, err := x.saveKeys(f)
		if err != nil {
			return err
		}
		saved.setSlot(f, slot)
	}
	if len(x.newText) > 0 {
		slot, err := x.appendOrCompact(textFile, x.newText, func() ([]byte, error) { return x.standingText(), nil })
		if err != nil {
			return err
		}
		saved.setSlot(textFile, slot)
	}
	if err := writeAt(headPath(x.dir), saved.encode(), 0); err != nil {
		return err
	}
	x.head = saved
	x.Discard()
	x.Close()
	return nil
}

func (x *Index) saveKeys(f File) (slot, error) {
	whole := func() ([]byte, error) { return encodeKeys(x.Scan(f, "")) }
	if x.head.slot(f).size == 0 {
		data, err := whole()
		if err != nil {
			return slot{}, err
		}
		return compactedSlot(data), writeAt(x.path(f), data, 0)
	}
	added, err := encodeKeys(maps.All(x.changed[f]))
	if err != nil {
		return slot{}, err
	}
	return x.appendOrCompact(f, added, whole)
}

// appendOrCompact appends to a file or, when it has grown enough, replaces it by what whole returns.
func (x *Index) appendOrCompact(f File, added []byte, whole func() ([]byte, error)) (slot, error) {
	old := x.head.slot(f)
	size := int64(old.size) + int64(len(added))
	limit := int64(old.compacted)*5/4 + compactionSlack
	if size <= limit {
		grown := slot{size: uint32(size), crc: crc32.Update(old.crc, crc32.IEEETable, added), compacted: old.compacted}
		return grown, writeAt(x.path(f), added, int64(old.size))
	}
	data, err := whole()
	switch {
	case err != nil:
		return slot{}, err
	case x.err != nil:
		return slot{}, x.err
	case int64(len(data)) > math.MaxUint32/2:
		return slot{}, errors.New(f.name() + " has outgrown the index")
	}
	return compactedSlot(data), atomicfile.WriteUnsynced(x.path(f), data)
}

func compactedSlot(data []byte) slot {
	return slot{size: uint32(len(data)), crc: crc32.ChecksumIEEE(data), compacted: uint32(len(data))}
}

// encodeKeys gives pairs in buntdb's file format, in which a later value for a key wins, so that one file may be
// appended to another.
func encodeKeys(pairs iter.Seq2[string, string]) ([]byte, error) {
	db, err := buntdb.Open(":memory:")
	if err != nil {
		return nil, err
	}
	defer func() { _ = db.Close() }()
	err = db.Update(func(tx *buntdb.Tx) error {
		for key, value := range pairs {
			if _, _, err := tx.Set(key, value, nil); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	var data bytes.Buffer
	err = db.Save(&data)
	return data.Bytes(), err
}

func writeAt(path string, data []byte, offset int64) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, storedir.FileMode)
	if err != nil {
		return err
	}
	_, errWrite := file.WriteAt(data, offset)
	errClose := file.Close()
	return errors.Join(errWrite, errClose)
}
