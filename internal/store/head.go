package store

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"hash/fnv"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tandem/tandem/todo"
)

// indexVersion changes whenever the index would be derived differently. An index
// of any other version is thrown away.
const indexVersion = 6

// fileID is one file of the index.
type fileID int

const (
	openRows   fileID = iota // every issue that is not settled
	closedRows               // every other issue
	textFile                 // what search reads
	lastWrites               // when each session last wrote
	firstShard               // issues, links and terms, spread by their keys

	shardDigits = 3
	shardCount  = 1 << (4 * shardDigits)
	// Timelines lie apart from their issues, so that an entry is added without
	// loading those before it.
	firstTimeline = firstShard + shardCount
	// Who is at work and how is read by every command, so it has small files of
	// its own, which do not grow with the timelines.
	firstLive = firstTimeline + shardCount
	liveCount = 256
	fileCount = firstLive + liveCount
)

func (f fileID) name() string {
	switch {
	case f == openRows:
		return "open.db"
	case f == closedRows:
		return "closed.db"
	case f == textFile:
		return "search.txt"
	case f == lastWrites:
		return "writers.db"
	case f >= firstLive:
		return fmt.Sprintf("live-%02x.db", int(f-firstLive))
	case f >= firstTimeline:
		return fmt.Sprintf("timelines-%0*x.db", shardDigits, int(f-firstTimeline))
	default:
		return fmt.Sprintf("issues-%0*x.db", shardDigits, int(f-firstShard))
	}
}

func timelineOf(issue todo.ID) fileID { return shardOf(string(issue)) - firstShard + firstTimeline }

// shardOf keeps an issue, its links and its terms in the file named by the start of its
// id, which is also where an abbreviation leads. Other names go by their hash.
func shardOf(name string) fileID {
	if digits := todo.ID(name).Digits(); len(digits) < len(name) {
		digits, _, _ = strings.Cut(digits, "/")
		if n, err := strconv.ParseUint((digits + "000")[:shardDigits], 16, 16); err == nil {
			return firstShard + fileID(n)
		}
	}
	return firstShard + hashOf(name)%shardCount
}

// fileOf is where a table keeps a record's owner, or a term.
func fileOf(table, name string) fileID {
	switch table {
	case IssueTable, EntryTable, LinkTable:
		return shardOf(name)
	default:
		return firstLive + hashOf(name)%liveCount
	}
}

func hashOf(name string) fileID {
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(name))
	return fileID(hash.Sum32() >> 1)
}

// head is the index's table of contents: how much of the log it has seen, and
// what each file must hold. Files grow by appending and the head is written last,
// so a reader sees one moment's state without a lock, and knows when it does not.
type head struct {
	Position
	// modified is the log's modification time when it ended at Position.
	modified int64
	slots    []byte
}

// slot is what the head knows of one file.
type slot struct {
	size, crc uint32
	// compacted is the file's size when it last held nothing superseded.
	compacted uint32
}

const (
	slotSize   = 12
	headFields = 6
	headSize   = int(fileCount)*slotSize + headFields*8 + crc32.Size
)

func headPath(dir string) string { return filepath.Join(dir, "head") }

func (h head) covers(log fs.FileInfo) bool {
	return log.Size() == h.Offset && log.ModTime().UnixNano() == h.modified
}

func (h head) slot(f fileID) slot {
	if h.slots == nil {
		return slot{}
	}
	at, order := h.slots[f*slotSize:], binary.LittleEndian
	return slot{order.Uint32(at), order.Uint32(at[4:]), order.Uint32(at[8:])}
}

func (h head) setSlot(f fileID, s slot) {
	at, order := h.slots[f*slotSize:], binary.LittleEndian
	order.PutUint32(at, s.size)
	order.PutUint32(at[4:], s.crc)
	order.PutUint32(at[8:], s.compacted)
}

func (h head) encode() []byte {
	data := h.slots
	for _, n := range [headFields]int64{indexVersion, h.Offset, h.Seq, h.Newlines, int64(h.CRC), h.modified} {
		data = binary.LittleEndian.AppendUint64(data, uint64(n))
	}
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
}

func decodeHead(data []byte) (head, bool) {
	body := data[:max(0, len(data)-crc32.Size)]
	if len(data) != headSize || crc32.ChecksumIEEE(body) != binary.LittleEndian.Uint32(data[len(body):]) {
		return head{}, false
	}
	slots := body[:fileCount*slotSize]
	field := func(i int) int64 { return int64(binary.LittleEndian.Uint64(body[len(slots)+8*i:])) }
	position := Position{Offset: field(1), Seq: field(2), Newlines: field(3), CRC: uint32(field(4))}
	return head{position, field(5), slots}, field(0) == indexVersion
}
