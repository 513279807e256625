package log

import (
	"bytes"
	"errors"
	"io"
	"os"

	"github.com/tandem/tandem/internal/sys/disk"
)

// relinkIdentical is how the copies are reconciled after git clean or cp -r. Every copy that is left then has the same
// bytes, so nothing can be lost whichever is kept, and none need be held in memory. It reports whether it has made the
// log and its link one file. The lock must be held.
func (h *Home) relinkIdentical() bool {
	link, err := os.Stat(h.linkPath())
	if err != nil || h.Linked() || len(h.asides()[kindReplaced]) > 0 {
		return false
	}
	logIsGone := !disk.Exists(h.Path())
	others := []string{h.mirrorPath(), h.Path()}
	if logIsGone {
		others = others[:1]
	}
	for _, other := range others {
		if !sameBytes(h.linkPath(), other) {
			return false
		}
	}
	kept := &Copy{Path: h.linkPath(), info: link}
	if h.MakeDir() != nil || linkExactly(kept, h.Path()) != nil {
		return false // comparing the copies in full meets the same failure, and knows what to do about it
	}
	if logIsGone {
		h.warnOfRestoring(kept, nil)
	}
	return true
}

// sameBytes compares two files a piece at a time. One that cannot be read is like no other.
func sameBytes(pathA, pathB string) bool {
	a, errA := os.Open(pathA)
	if errA != nil {
		return false
	}
	defer func() { _ = a.Close() }()
	b, errB := os.Open(pathB)
	if errB != nil {
		return false
	}
	defer func() { _ = b.Close() }()
	const piece = 128 << 10
	fromA, fromB := make([]byte, piece), make([]byte, piece)
	for {
		lengthA, errA := io.ReadFull(a, fromA)
		lengthB, errB := io.ReadFull(b, fromB)
		if !bytes.Equal(fromA[:lengthA], fromB[:lengthB]) {
			return false
		}
		if errA != nil || errB != nil {
			return isEnd(errA) && isEnd(errB)
		}
	}
}

// isEnd reports whether an error of io.ReadFull only says that the file has ended.
func isEnd(err error) bool { return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) }
