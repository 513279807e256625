package index

import (
	"encoding/binary"
	"hash/crc32"
	"path/filepath"

	"github.com/tandem/tandem/internal/store/log"
)

// head is the index's table of contents: how much of the log it has seen, and what each file must hold. Files grow by
// appending and the head is written last, so a reader sees one moment's state without a lock, and knows when it does
// not.
//
// On disk it is a slot for each file, then the version and the position, then a checksum.
type head struct {
	position log.Position
	// slots stay encoded, since a command looks at only a few of the thousands. They are nil for an empty index.
	slots []byte
}

// slot is what the head knows of one file.
type slot struct {
	size, crc uint32
	// compacted is the file's size when it was last written whole. What follows was appended, and overrides it.
	compacted uint32
}

const (
	slotSize   = 3 * 4
	slotsSize  = int(fileCount) * slotSize
	headFields = 6
	headSize   = slotsSize + headFields*8 + crc32.Size
)

func headPath(dir string) string { return filepath.Join(dir, "head") }

func (h head) slot(f File) slot {
	if h.slots == nil {
		return slot{}
	}
	data := h.slots[f*slotSize:]
	return slot{
		size:      binary.LittleEndian.Uint32(data),
		crc:       binary.LittleEndian.Uint32(data[4:]),
		compacted: binary.LittleEndian.Uint32(data[8:]),
	}
}

func (h head) setSlot(f File, s slot) {
	data := h.slots[f*slotSize:]
	binary.LittleEndian.PutUint32(data, s.size)
	binary.LittleEndian.PutUint32(data[4:], s.crc)
	binary.LittleEndian.PutUint32(data[8:], s.compacted)
}

func (h head) encode() []byte {
	p := h.position
	data := h.slots
	for _, n := range [headFields]int64{version, p.Offset, p.Seq, p.Newlines, int64(p.CRC), p.Modified} {
		data = binary.LittleEndian.AppendUint64(data, uint64(n))
	}
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
}

// decodeHead reports false for a head that is damaged or of another version.
func decodeHead(data []byte) (head, bool) {
	if len(data) != headSize {
		return head{}, false
	}
	body, sum := data[:headSize-crc32.Size], data[headSize-crc32.Size:]
	if crc32.ChecksumIEEE(body) != binary.LittleEndian.Uint32(sum) {
		return head{}, false
	}
	field := func(i int) int64 { return int64(binary.LittleEndian.Uint64(body[slotsSize+8*i:])) }
	position := log.Position{
		Offset: field(1), Seq: field(2), Newlines: field(3), CRC: uint32(field(4)), Modified: field(5),
	}
	return head{position, body[:slotsSize]}, field(0) == version
}
