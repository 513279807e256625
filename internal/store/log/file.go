package log

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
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
	// authority is set while the file is a replica that is being written to.
	authority Authority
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
	if err == nil && end.Offset < f.mirrored && !f.unfinishedAfter(end) {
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
		if newBytes > maxUnlockedRead && f.unfinishedAfter(from) {
			return from, nil
		}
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

// unfinishedAfter reports whether all that follows a position is a transaction with no commit mark.
func (f *File) unfinishedAfter(p Position) bool {
	info, err := f.Stat()
	return err == nil && unfinishedFrom(f.file, info.Size()) == p.Seq+1
}

// readLines stops short of a torn line or a transaction with no commit mark. Its writer is still at work or was killed,
// and no command was told that it had succeeded.
func (f *File) readLines(at Position, apply func(Record) error) (Position, error) {
	reader := bufio.NewReaderSize(io.NewSectionReader(f.file, at.Offset, math.MaxInt64-at.Offset), 128<<10)
	order := order{seq: at.Seq}
	for {
		line, err := reader.ReadBytes('\n')
		if err != nil && !errors.Is(err, io.EOF) {
			return at, fault.New(fault.Storage, "read %s: %w", f.file.Name(), err)
		}
		if len(line) > 0 && isBlank(line) {
			at = at.after(line)
			continue
		}
		record, err := Parse(line)
		if isTorn(line, err) && order.open() {
			return at, ErrConflict // we have no lock, and the writer has taken back the lines that we began on
		} else if isTorn(line, err) {
			return at, nil
		}
		whole := err == nil && record.Ends()
		startsUnfinished := !whole && !order.open() && f.unfinishedAfter(at)
		if startsUnfinished {
			return at, nil
		}
		if err == nil {
			err = order.next(record)
		}
		if err != nil {
			return at, LineError(f.file.Name(), int(at.Newlines)+1, Unfit(err))
		}
		if err := apply(record); isUnfit(err) {
			return at, LineError(f.file.Name(), int(at.Newlines)+1, err)
		} else if err != nil {
			return at, err
		}
		at = at.after(line)
		at.Seq++
	}
}

// after moves a position past some bytes. It leaves Seq to the caller.
func (p Position) after(data []byte) Position {
	p.Offset += int64(len(data))
	p.Newlines += int64(bytes.Count(data, []byte("\n")))
	p.CRC = crc32.Update(p.CRC, crc32.IEEETable, data)
	return p
}

// readRange reads the bytes between two offsets, and fails unless the file has them all.
func readRange(file *os.File, from, to int64) ([]byte, error) {
	data := make([]byte, to-from)
	_, err := file.ReadAt(data, from)
	return data, err
}
