package log

import (
	"bytes"
	"io"
	"iter"
	"slices"
)

// Before implements [Log].
func (f *File) Before(end Position) iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		for line, err := range linesBefore(f.file, end.Offset) {
			var record Record
			if err == nil {
				record, err = Parse(line)
			}
			if !yield(record, err) || err != nil {
				return
			}
		}
	}
}

// linesBefore yields the lines before an offset, the last first, with their newlines. It leaves out blank ones.
func linesBefore(file io.ReaderAt, end int64) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		// rest is the start of what was last read, up to its first newline: a line that may have begun earlier.
		var rest []byte
		step := 8 << 10
		for start := end; start > 0; {
			// Doubling what is read keeps the cost of a very long line in proportion to its length.
			step = max(min(2*step, 1<<20), len(rest))
			length := min(start, int64(step))
			start -= length
			data := make([]byte, length, int(length)+len(rest))
			if _, err := file.ReadAt(data, start); err != nil {
				yield(nil, err)
				return
			}
			// Newlines are found many times faster forwards than backwards.
			lines := slices.Collect(bytes.Lines(append(data, rest...)))
			if start > 0 {
				rest, lines = lines[0], lines[1:]
			}
			for _, line := range slices.Backward(lines) {
				if !isBlank(line) && !yield(line, nil) {
					return
				}
			}
		}
	}
}
