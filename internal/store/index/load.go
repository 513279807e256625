package index

import (
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"slices"
)

// cacheSize bounds the bytes of the files that stay loaded, so that lookups all over a large project take little memory.
const cacheSize = 16 * mb

// cache holds the shards that were loaded.
type cache struct {
	loaded map[shard]content
	size   int
	// buffer is what files are read into. To reuse it is several times faster than to ask the system for new memory.
	buffer []byte
}

func (c *cache) keep(sh shard, loaded content) {
	if c.size > cacheSize {
		c.empty()
	}
	if c.loaded == nil {
		c.loaded = map[shard]content{}
	}
	c.loaded[sh] = loaded
	c.size += int(sh.size)
}

func (c *cache) empty() {
	for _, loaded := range c.loaded {
		loaded.close()
	}
	c.loaded, c.size = nil, 0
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
	data := slices.Grow(buffer[:0], int(sh.size))[:sh.size]
	if _, err := io.ReadFull(file, data); err != nil {
		return nil, fmt.Errorf("%s: %w", s.fileName(sh), err)
	}
	if crc32.ChecksumIEEE(data) != sh.crc {
		return nil, fmt.Errorf("wrong checksum for %s", s.fileName(sh))
	}
	return data, nil
}

// load returns a shard's content, which the caller must close. It is empty if the file is not what the head says.
func (x *Index) load(s Section, sh shard) content {
	data, err := x.read(s, sh, x.cache.buffer)
	if err != nil {
		x.Fail(err)
		return plainContent{}
	}
	x.cache.buffer = data
	loaded, err := s.layout().format.load(data, int(sh.sorted))
	if err != nil {
		x.Fail(err)
		return plainContent{}
	}
	return loaded
}

// cached is load for a shard that may well be wanted again. The content is good until the next call.
func (x *Index) cached(s Section, sh shard) content {
	loaded, ok := x.cache.loaded[sh]
	if !ok {
		loaded = x.load(s, sh)
		x.cache.keep(sh, loaded)
	}
	return loaded
}

// allOf returns every pair of a shard, and does not keep it loaded.
func (x *Index) allOf(s Section, sh shard) []pair {
	loaded, ok := x.cache.loaded[sh]
	if !ok {
		loaded = x.load(s, sh)
		defer loaded.close()
	}
	return loaded.withPrefix("")
}
