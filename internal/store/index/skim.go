package index

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"os"
)

// skimWindow is how much of a file is in memory at once while it is skimmed.
const skimWindow = 16 * kb

// skim returns those pairs of a file in the plain format whose keys start with prefix, as the file has them. Most
// commands ask a file one question, and to find new memory for all of it would take several times as long.
func (x *Index) skim(s Section, sh shard, prefix string) ([]byte, error) {
	file, err := os.Open(x.path(s, sh))
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	if cap(x.cache.buffer) < skimWindow {
		x.cache.buffer = make([]byte, skimWindow)
	}
	sum := crc32.NewIEEE()
	pairs := bufio.NewScanner(io.TeeReader(io.LimitReader(file, int64(sh.size)), sum))
	pairs.Buffer(x.cache.buffer[:skimWindow:skimWindow], int(sh.size)+1)
	pairs.Split(nextPairUnder([]byte(prefix)))
	var kept []byte
	for pairs.Scan() {
		kept = append(kept, pairs.Bytes()...)
	}
	if err := pairs.Err(); err != nil {
		return nil, fmt.Errorf("%s: %w", s.fileName(sh), err)
	}
	if sum.Sum32() != sh.crc {
		return nil, s.errDamaged(sh)
	}
	return kept, nil
}

// nextPairUnder splits off the pairs whose keys start with prefix. What it is given has yet to pass its checksum, so it
// trusts no length.
func nextPairUnder(prefix []byte) bufio.SplitFunc {
	return func(data []byte, _ bool) (advance int, found []byte, err error) {
		for {
			rest := data[advance:]
			keyLength, first := binary.Uvarint(rest)
			valueLength, second := binary.Uvarint(rest[max(0, first):])
			if first <= 0 || second <= 0 {
				return advance, nil, nil
			}
			body := rest[first+second:]
			if keyLength > uint64(len(body)) || valueLength > uint64(len(body))-keyLength {
				return advance, nil, nil
			}
			length := first + second + int(keyLength+valueLength)
			advance += length
			if bytes.HasPrefix(body[:keyLength], prefix) {
				return advance, rest[:length], nil
			}
		}
	}
}
