package index

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"path/filepath"
	"sort"

	"github.com/tandem/tandem/internal/store/log"
)

// head is the index's table of contents. A file only ever grows, a shard that is written whole gets a new file, and
// the head is written last. So a reader sees one moment's state without a lock, and knows when it does not.
type head struct {
	// shards are in the order of their keys. The lists are replaced and never changed, so heads can share them.
	shards [sectionCount][]shard
	// stamps is the last number that [Index.Stamp] gave.
	stamps int
}

// shard is what the head knows of one file.
type shard struct {
	// first is where its range of keys starts. The range ends where the next shard's starts.
	first string
	// id is a random number that names the file.
	id        uint32
	size, crc uint32
	// sorted is the file's size when it was written. What follows was appended, and overrides it.
	sorted uint32
	// removals counts the appended changes that remove a key.
	removals uint32
}

const headName = "head"

func headPath(dir string) string { return filepath.Join(dir, headName) }

func (s Section) fileName(sh shard) string {
	layout := s.layout()
	return fmt.Sprintf("%s-%06x%s", layout.name, sh.id, layout.format.extension())
}

// shardFor returns the place of the shard whose range has a key. The first shard's range has no lower end.
func shardFor(shards []shard, key string) int {
	after := sort.Search(len(shards), func(n int) bool { return shards[n].first > key })
	return max(0, after-1)
}

// preamble starts the head's file. The head is overwritten in place, so the file may be longer than it.
type preamble struct {
	Version  uint32
	Length   uint32
	Position log.Position
}

// encodeHead returns the preamble, the shards, and a checksum of both.
func encodeHead(h head, position log.Position) ([]byte, error) {
	var r rowCodec
	r.head(&h)
	data, err := binary.Append(nil, binary.LittleEndian, preamble{version, uint32(len(r.out)), position})
	data = append(data, r.out...)
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data)), err
}

var errUnreadableHead = errors.New("the head is damaged, or of another version")

func decodeHead(data []byte) (head, log.Position, error) {
	var pre preamble
	start, err := binary.Decode(data, binary.LittleEndian, &pre)
	end := int64(start) + int64(pre.Length)
	if err != nil || pre.Version != version || end+crc32.Size > int64(len(data)) {
		return head{}, log.Position{}, errUnreadableHead
	}
	if crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]) {
		return head{}, log.Position{}, errUnreadableHead
	}
	var h head
	r := rowCodec{decoding: true, in: string(data[start:end])}
	r.head(&h)
	return h, pre.Position, nil
}

func (r *rowCodec) head(h *head) {
	numberFields(r, &h.stamps)
	for s := range sectionCount {
		listField(r, &h.shards[s], func(sh *shard) {
			stringFields(r, &sh.first)
			appended := sh.size - sh.sorted // which is shorter than the size
			numberFields(r, &sh.id, &sh.crc, &sh.sorted, &appended, &sh.removals)
			sh.size = sh.sorted + appended
		})
	}
}
