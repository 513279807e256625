// Package spool holds bytes for a while that may be too many for memory.
package spool

import (
	"io"
	"os"

	"github.com/tandem/tandem/internal/fault"
)

// inMemory is how much a spool holds before it needs a file.
const inMemory = 2 << 20

// Spool is a run of bytes that grows at its end and can be read anywhere. All but its last few are in a temporary
// file. The zero value is empty, and must be closed after use.
//
// Like a bufio.Writer it keeps its first error, so that a caller can check once, with [Spool.Err].
type Spool struct {
	file *os.File
	// filed is how many bytes are in the file, and pending are those after them.
	filed   int64
	pending []byte
	err     error
}

// Span is a range of a spool's bytes.
type Span struct{ Start, End int64 }

// Size is how many bytes have been written.
func (s *Spool) Size() int64 { return s.filed + int64(len(s.pending)) }

// Err returns the first failure to write or read the temporary file.
func (s *Spool) Err() error { return s.err }

// Write implements [io.Writer].
func (s *Spool) Write(data []byte) (int, error) {
	if len(s.pending) >= inMemory {
		s.flush()
	}
	if s.err != nil {
		return 0, s.err
	}
	s.pending = append(s.pending, data...)
	return len(data), nil
}

// Add writes data, and returns where it is.
func (s *Spool) Add(data []byte) Span {
	start := s.Size()
	_, _ = s.Write(data) // kept for Err
	return Span{start, s.Size()}
}

// Get returns a copy of the bytes in a span, or nothing after a failure.
func (s *Spool) Get(at Span) []byte {
	data := make([]byte, at.End-at.Start)
	if _, err := s.ReadAt(data, at.Start); err != nil {
		return nil
	}
	return data
}

// Reader reads all that has been written so far.
func (s *Spool) Reader() *io.SectionReader { return io.NewSectionReader(s, 0, s.Size()) }

// ReadAt implements [io.ReaderAt].
func (s *Spool) ReadAt(into []byte, offset int64) (int, error) {
	fromFile := min(int64(len(into)), max(0, s.filed-offset))
	if fromFile > 0 && s.err == nil {
		_, err := s.file.ReadAt(into[:fromFile], offset)
		s.fail(err)
	}
	if s.err != nil {
		return 0, s.err
	}
	start := min(int64(len(s.pending)), max(0, offset-s.filed))
	read := int(fromFile) + copy(into[fromFile:], s.pending[start:])
	if read < len(into) {
		return read, io.EOF
	}
	return read, nil
}

// Close frees the temporary file.
func (s *Spool) Close() {
	if s.file != nil {
		_ = s.file.Close() // nothing in it is wanted any more
		_ = os.Remove(s.file.Name())
	}
}

func (s *Spool) flush() {
	if s.file == nil && s.err == nil {
		var err error
		s.file, err = os.CreateTemp("", "td-")
		s.fail(err)
		if err == nil {
			// Without a name, the file goes even if we are killed. Windows refuses this, and Close tries again.
			_ = os.Remove(s.file.Name())
		}
	}
	if s.err != nil {
		return
	}
	_, err := s.file.Write(s.pending)
	s.fail(err)
	s.filed += int64(len(s.pending))
	s.pending = s.pending[:0]
}

func (s *Spool) fail(err error) {
	if s.err == nil && err != nil {
		s.err = fault.New(fault.Storage, "cannot keep a temporary file in %s: %w", os.TempDir(), err).
			WithHint("set TMPDIR to a directory that is writable and has room")
	}
}
