package log

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"iter"
	"math"
	"os"

	"github.com/tandem/tandem/internal/fault"
)

// File is the log as an open file, with a line of JSON for each record. It is opened by a [Home], for one transaction.
type File struct {
	home *Home
	file *os.File
	// unlocked says that the file was opened by OpenUnlocked.
	unlocked bool
	// continuesMirror says that the file began with the mirror when it was opened. Mirrored is then the length of the
	// mirror's whole lines.
	continuesMirror bool
	mirrored        int64
}

var _ Log = (*File)(nil)

// maxUnlockedRead is how many new bytes a reader without the lock replays. Beyond that it is quicker to wait for the
// writer, which is about to save the index.
const maxUnlockedRead = 1 << 20

// Close closes the file. There is no error to report, since whatever was written has been synced.
func (f *File) Close() { _ = f.file.Close() }

// Stat describes the file that is open, which may have lost its name since.
func (f *File) Stat() (fs.FileInfo, error) { return f.file.Stat() }

// Watch implements [Log].
func (f *File) Watch(ctx context.Context) (<-chan struct{}, error) { return f.home.Watch(ctx) }

// Since implements [Log]. It reads nothing if the file has the size and modification time that it had at from, which
// is the everyday case.
func (f *File) Since(from Position, apply func(Record) error) (Position, error) {
	end, err := f.readSince(from, apply)
	if err == nil && end.Offset < f.mirrored {
		return from, ErrConflict // an older log was copied over the file after it was opened
	}
	return end, err
}

func (f *File) readSince(from Position, apply func(Record) error) (Position, error) {
	info, err := f.Stat()
	if err != nil {
		return from, f.home.Explain(err)
	}
	newBytes := info.Size() - from.Offset
	modified := info.ModTime().UnixNano()
	if newBytes == 0 && modified == from.Modified {
		return from, nil
	}
	if f.unlocked {
		// A few new lines mean that a writer is between its append and saving the index. That is common, so the start
		// of the file is not summed again.
		if newBytes <= 0 || newBytes > maxUnlockedRead {
			return from, ErrNeedsLock
		}
	} else if !f.startsWith(from) {
		return from, ErrRewritten
	}
	from.Modified = modified
	return f.readLines(from, apply)
}

// startsWith reports whether the file is still what it was up to a position.
func (f *File) startsWith(p Position) bool {
	sum := crc32.NewIEEE()
	length, err := io.Copy(sum, io.NewSectionReader(f.file, 0, p.Offset))
	return err == nil && length == p.Offset && sum.Sum32() == p.CRC
}

// checkLines reads every line, and returns the position after the last.
func (f *File) checkLines() (Position, error) {
	return f.readLines(Position{}, func(Record) error { return nil })
}

// readLines stops short of a torn last line, which a killed writer left and no command was told had succeeded.
func (f *File) readLines(at Position, apply func(Record) error) (Position, error) {
	reader := bufio.NewReaderSize(io.NewSectionReader(f.file, at.Offset, math.MaxInt64-at.Offset), 64<<10)
	for {
		line, err := reader.ReadBytes('\n')
		isLast := errors.Is(err, io.EOF)
		if err != nil && !isLast {
			return at, fault.New(fault.Storage, "read %s: %w", f.file.Name(), err)
		}
		if content := trimLine(line); len(content) > 0 {
			err := applyLine(content, at.Seq+1, apply)
			switch {
			case isLast && errors.Is(err, errChecksum):
				return at, nil
			case isUnfit(err):
				return at, LineError(f.file.Name(), int(at.Newlines)+1, err)
			case err != nil:
				return at, err
			}
			at.Seq++
		}
		at = at.after(line)
		if isLast {
			return at, nil
		}
	}
}

func applyLine(line []byte, wantSeq int64, apply func(Record) error) error {
	record, err := parseRecord(line)
	if err != nil {
		return Unfit(err)
	}
	if record.Seq != wantSeq {
		return Unfit(fmt.Errorf("it is transaction %d where %d should be", record.Seq, wantSeq))
	}
	return apply(record)
}

// after moves a position past some bytes. It leaves Seq to the caller.
func (p Position) after(data []byte) Position {
	p.Offset += int64(len(data))
	p.Newlines += int64(bytes.Count(data, []byte("\n")))
	p.CRC = crc32.Update(p.CRC, crc32.IEEETable, data)
	return p
}

// Before implements [Log].
func (f *File) Before(end Position) iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		// pending is what has been read and not yet yielded. It starts at the offset start.
		var pending []byte
		start := end.Offset
		for start > 0 || len(pending) > 0 {
			newline := bytes.LastIndexByte(pending, '\n')
			if newline < 0 && start > 0 {
				// Doubling what is read keeps the cost of a very long line in proportion to its length.
				length := min(start, int64(max(32<<10, len(pending))))
				start -= length
				earlier, err := readRange(f.file, start, start+length)
				if err != nil {
					yield(Record{}, err)
					return
				}
				pending = append(earlier, pending...)
				continue
			}
			line := trimLine(pending[newline+1:])
			pending = pending[:max(0, newline)]
			if len(line) == 0 {
				continue
			}
			record, err := parseRecord(line)
			if !yield(record, err) || err != nil {
				return
			}
		}
	}
}

// readRange reads the bytes between two offsets, and fails unless the file has them all.
func readRange(file *os.File, from, to int64) ([]byte, error) {
	data := make([]byte, to-from)
	_, err := file.ReadAt(data, from)
	return data, err
}
