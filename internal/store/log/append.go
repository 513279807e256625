package log

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"time"
)

// Append implements [Log]. The lock must be held. It keeps other td processes out, so a conflict means that something
// wrote without it.
func (f *File) Append(after Position, record Record) (Position, error) {
	if err := f.SetAsideTornLine(after); err != nil {
		return after, err
	}
	line, err := f.lineAfter(after, record)
	if errors.Is(err, io.EOF) {
		return after, ErrConflict
	} else if err != nil {
		return after, f.home.Explain(err)
	}
	if err := f.writeSynced(line); err != nil {
		errUndo := f.cutAt(after.Offset)
		return after, f.home.Explain(errors.Join(err, errUndo))
	}
	if !f.hasAt(after.Offset, line) {
		f.takeBack(line)
		return after, ErrConflict
	}
	if err := f.extendMirror(after.Offset, line); err != nil {
		f.home.Trace("left the mirror of the log behind", "err", err)
	}
	end := after.after(line)
	end.Seq++
	if info, err := f.Stat(); err == nil {
		end.Modified = info.ModTime().UnixNano()
	}
	return end, nil
}

// hasAt reports whether a line that was just written is at an offset. It is not if cp emptied the file at that moment.
func (f *File) hasAt(offset int64, line []byte) bool {
	found, err := readRange(f.file, offset, offset+int64(len(line)))
	if err != nil && !errors.Is(err, io.EOF) {
		return true // the write and the sync succeeded, and trying again could store the record twice
	}
	return bytes.Equal(found, line)
}

// takeBack removes a line that was appended to an older log than was meant, where it would count as damage.
func (f *File) takeBack(line []byte) {
	info, err := f.Stat()
	if err != nil {
		return
	}
	start := info.Size() - int64(len(line))
	if start >= 0 && f.hasAt(start, line) {
		_ = f.cutAt(start) // if it stays, td doctor --fix mends the log from the mirror
	}
}

// lineAfter encodes a record. It starts with a newline if the last line lacks one, as an editor may leave it.
func (f *File) lineAfter(end Position, record Record) ([]byte, error) {
	lastByte, err := readRange(f.file, max(0, end.Offset-1), end.Offset)
	if err != nil {
		return nil, err
	}
	data, err := appendRecord(lastByte, record)
	if err != nil {
		return nil, err
	}
	return data[len(lastByte):], nil
}

func (f *File) writeSynced(line []byte) error {
	if _, err := f.file.Write(line); err != nil {
		return err
	}
	// An edit that keeps the file's size shows only in its modification time. That time moves in ticks: milliseconds on
	// Linux before 6.13, and a second on HFS+. Setting it back makes an edit in the same tick as this write change it
	// too. Otherwise the edit would go unnoticed, and later writes would build on a damaged log.
	_ = os.Chtimes(f.file.Name(), time.Time{}, time.Now().Add(-time.Second))
	return f.file.Sync()
}

// cutAt drops all after offset. It cuts the open file, because the log's name may have gone to another by now.
func (f *File) cutAt(offset int64) error {
	if runtime.GOOS == "windows" {
		// Windows cannot cut a file through a handle that is open for appending, but an open file keeps its name there.
		return os.Truncate(f.file.Name(), offset)
	}
	return f.file.Truncate(offset)
}

// SetAsideTornLine makes the file end at a position, by moving an unfinished last line into a file of its own. It fails
// with [ErrConflict] if the file ends sooner, or goes on with anything else. The lock must be held.
func (f *File) SetAsideTornLine(end Position) error {
	info, err := f.Stat()
	switch {
	case err != nil:
		return f.home.Explain(err)
	case info.Size() == end.Offset:
		return nil
	case info.Size() < end.Offset:
		return ErrConflict
	}
	rest, err := readRange(f.file, end.Offset, info.Size())
	if err != nil {
		return f.home.Explain(err)
	}
	if !isTorn(rest) {
		return ErrConflict
	}
	aside := filepath.Join(f.home.Dir, asideName(kindTorn))
	if err := createSynced(aside, rest); err != nil {
		return f.home.Explain(err)
	}
	if err := f.cutAt(end.Offset); err != nil {
		return f.home.Explain(err)
	}
	f.home.Warn("set aside the unfinished last line of the log as " + aside)
	return nil
}

// isTorn reports whether the end of a file is less than one record.
func isTorn(end []byte) bool {
	_, err := parseRecord(trimLine(end))
	return err != nil && !bytes.Contains(end, []byte("\n"))
}
