package index

import (
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// cacheSize bounds the bytes of the files that stay loaded, so that lookups all over a project take little memory.
const cacheSize = 8 * mb

// cache holds the shards that were loaded.
type cache struct {
	bunt map[shard]buntContent
	size int
	// buffer is what files are read into. To reuse it is several times faster than to ask the system for new memory.
	buffer []byte
	// plain has what each section in the plain format has last read. To read another shard in its place takes less
	// time than to find the memory for keeping both.
	plain [sectionCount]plainContent
}

func (c *cache) keep(sh shard, loaded buntContent) {
	if c.size > cacheSize {
		c.empty()
	}
	if c.bunt == nil {
		c.bunt = map[shard]buntContent{}
	}
	c.bunt[sh] = loaded
	c.size += int(sh.size)
}

func (c *cache) empty() {
	for _, loaded := range c.bunt {
		loaded.close()
	}
	c.bunt, c.size = nil, 0
}

func (x *Index) path(s Section, sh shard) string { return filepath.Join(x.dir, s.fileName(sh)) }

// read returns as much of a file as the head knows of, since a writer may have appended more. It uses buffer if that
// is large enough.
func (x *Index) read(s Section, sh shard, buffer []byte) ([]byte, error) {
	file, err := os.Open(x.path(s, sh))
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	if cap(buffer) < int(sh.size) {
		buffer = make([]byte, sh.size+sh.size/4) // with room for a larger file next time
	}
	data := buffer[:sh.size]
	if _, err := io.ReadFull(file, data); err != nil {
		return nil, fmt.Errorf("%s: %w", s.fileName(sh), err)
	}
	if crc32.ChecksumIEEE(data) != sh.crc {
		return nil, s.errDamaged(sh)
	}
	return data, nil
}

func (s Section) errDamaged(sh shard) error {
	return fmt.Errorf("wrong checksum for %s", s.fileName(sh))
}

// content returns at least those keys of a shard that start with prefix. It is good until the next call, and is empty
// if the file is not what the head says.
func (x *Index) content(s Section, sh shard, prefix string) content {
	if s.layout().format == (plainFormat{}) {
		return x.plainContent(s, sh, prefix)
	}
	loaded, ok := x.cache.bunt[sh]
	if ok {
		return loaded
	}
	loaded, ok = x.loadBunt(s, sh)
	if !ok {
		return &plainContent{}
	}
	x.cache.keep(sh, loaded)
	return loaded
}

// allOf returns every pair of a shard, and does not add it to the cache.
func (x *Index) allOf(s Section, sh shard) []pair {
	_, cached := x.cache.bunt[sh]
	if cached || s.layout().format == (plainFormat{}) {
		return x.content(s, sh, "").withPrefix("")
	}
	loaded, ok := x.loadBunt(s, sh)
	if !ok {
		return nil
	}
	defer loaded.close()
	return loaded.withPrefix("")
}

func (x *Index) loadBunt(s Section, sh shard) (loaded buntContent, ok bool) {
	data, err := x.read(s, sh, x.cache.buffer)
	if err == nil {
		x.cache.buffer = data
		loaded, err = loadBunt(data)
	}
	x.Fail(err)
	return loaded, err == nil
}

// plainContent skims a section's files until one is asked a second question. From then on it reads them whole, since
// the memory for that has been found.
func (x *Index) plainContent(s Section, sh shard, prefix string) *plainContent {
	last := &x.cache.plain[s]
	sameFile := last.of == sh
	if sameFile && strings.HasPrefix(prefix, last.under) {
		return last
	}
	lastWasWhole := last.of != (shard{}) && last.under == ""
	next := plainContent{of: sh}
	sorted := 0 // what a skim keeps may be in any order
	var err error
	if sameFile || lastWasWhole || prefix == "" {
		next.data, err = x.read(s, sh, last.data)
		sorted = int(sh.sorted)
	} else {
		next.data, err = x.skim(s, sh, prefix)
		next.under = prefix
	}
	if err != nil {
		x.Fail(err)
		*last = plainContent{}
		return last
	}
	next.spans = slices.AppendSeq(last.spans[:0], standingSpans(next.data, sorted))
	*last = next
	return last
}
