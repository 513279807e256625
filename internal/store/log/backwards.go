package log

import (
	"bytes"
	"io"
	"iter"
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
		// pending is what has been read and not yet yielded. It starts at the offset start.
		var pending []byte
		start := end
		step := 16 << 10
		for start > 0 || len(pending) > 0 {
			lineStart := 1 + bytes.LastIndexByte(pending[:max(0, len(pending)-1)], '\n')
			if lineStart == 0 && start > 0 {
				// Doubling what is read keeps the cost of a very long line in proportion to its length.
				step = max(min(2*step, 1<<20), len(pending))
				length := min(start, int64(step))
				start -= length
				more := make([]byte, length, int(length)+len(pending))
				if _, err := file.ReadAt(more, start); err != nil {
					yield(nil, err)
					return
				}
				pending = append(more, pending...)
				continue
			}
			line := pending[lineStart:]
			pending = pending[:lineStart]
			if !isBlank(line) && !yield(line, nil) {
				return
			}
		}
	}
}
