package log

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"runtime"
	"time"
)

// Append implements [Log]. The lock must be held. It keeps other td processes out, so a conflict means that something
// wrote without it.
func (f *File) Append(after Position, lines iter.Seq2[Record, error]) (Position, error) {
	if f.authority != nil {
		return f.Extend(after, published(f.authority, lines))
	}
	return f.Extend(after, encoded(lines))
}

// Extend is Append for lines that are encoded already, each with its newline, such as those of another copy of the
// log. It adds them byte for byte. They may make up any number of whole transactions, and if any is out of order or
// cannot be read, none is added. The lock must be held.
func (f *File) Extend(after Position, lines iter.Seq2[[]byte, error]) (Position, error) {
	if err := f.SetAsideUnfinished(after); err != nil {
		return after, err
	}
	w := &appender{File: f, end: after, order: order{seq: after.Seq}}
	err := w.writeAll(lines)
	if w.last == nil {
		return after, err
	}
	if errors.Is(err, errOverwritten) {
		f.takeBack(w.last)
		return after, ErrConflict
	} else if err != nil {
		if errUndo := f.cutAt(after.Offset); errUndo != nil {
			err = errors.Join(err, f.home.Explain(errUndo))
		}
		return after, err
	}
	if err := f.extendMirror(w.lastOffset(), w.last); err != nil {
		f.home.Trace("left the mirror of the log behind", "err", err)
	}
	if info, err := f.Stat(); err == nil {
		w.end.Modified = info.ModTime().UnixNano()
	}
	return w.end, nil
}

// errOverwritten means that cp wrote another log into the file while lines were being appended to it.
var errOverwritten = errors.New("the log was overwritten")

// appender is the state of one call of Extend.
type appender struct {
	*File
	order order
	end   Position
	// last is the line that was last written, or that could not be. It is nil while the file is untouched.
	last []byte
}

func (w *appender) lastOffset() int64 { return w.end.Offset - int64(len(w.last)) }

func (w *appender) writeAll(lines iter.Seq2[[]byte, error]) error {
	for line, err := range lines {
		if err != nil {
			return err
		}
		if err := w.write(line); err != nil {
			return err
		}
	}
	if w.order.open() {
		return errors.New("cannot append a transaction that has no commit mark")
	}
	if w.last == nil {
		return nil
	}
	// An edit that keeps the file's size shows only in its modification time. That time moves in ticks: milliseconds on
	// Linux before 6.13, and a second on HFS+. Setting it back makes an edit in the same tick as this write change it
	// too. Otherwise the edit would go unnoticed, and later writes would build on a damaged log.
	_ = os.Chtimes(w.file.Name(), time.Time{}, time.Now().Add(-time.Second))
	if err := w.file.Sync(); err != nil {
		return w.home.Explain(err)
	}
	return w.checkInPlace()
}

func (w *appender) write(line []byte) error {
	record, err := w.check(line)
	if err != nil {
		return fmt.Errorf("cannot append record %d: %w", w.end.Seq+1, err)
	}
	if w.last == nil {
		line, err = w.startingALine(line)
		if err != nil {
			return err
		}
	}
	if record.Commit && record.Part > 0 {
		// Otherwise a power cut could keep the commit mark and lose a line before it.
		if err := w.file.Sync(); err != nil {
			return w.home.Explain(err)
		}
	}
	w.last = line
	w.end = w.end.after(line)
	w.end.Seq++
	if _, err := w.file.Write(line); err != nil {
		return w.home.Explain(err)
	}
	return w.checkInPlace()
}

// check returns a line's record, less its changes, if the line may come next.
func (w *appender) check(line []byte) (Record, error) {
	if bytes.IndexByte(line, '\n') != len(line)-1 {
		return Record{}, errors.New("it is not one whole line")
	}
	record, _, err := parseHead(line)
	if err != nil {
		return Record{}, err
	}
	return record, w.order.next(record)
}

// startingALine puts a newline before the first line if the file's last one lacks it, as an editor may leave it.
func (w *appender) startingALine(line []byte) ([]byte, error) {
	lastByte, err := readRange(w.file, max(0, w.end.Offset-1), w.end.Offset)
	switch {
	case errors.Is(err, io.EOF):
		return nil, ErrConflict
	case err != nil:
		return nil, w.home.Explain(err)
	case len(lastByte) == 0 || endsLine(lastByte):
		return line, nil
	}
	return append([]byte("\n"), line...), nil
}

func (w *appender) checkInPlace() error {
	if !w.hasAt(w.lastOffset(), w.last) {
		return errOverwritten
	}
	return nil
}

// hasAt reports whether a line that was just written is at an offset. It is not if cp emptied the file at that moment.
func (f *File) hasAt(offset int64, line []byte) bool {
	found, err := readRange(f.file, offset, offset+int64(len(line)))
	if err != nil && !errors.Is(err, io.EOF) {
		return true // the write succeeded, and trying again could store the record twice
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

// cutAt drops all after offset. It cuts the open file, because the log's name may have gone to another by now.
func (f *File) cutAt(offset int64) error {
	if runtime.GOOS == "windows" {
		// Windows cannot cut a file through a handle that is open for appending, but an open file keeps its name there.
		return os.Truncate(f.file.Name(), offset)
	}
	return f.file.Truncate(offset)
}

// SetAsideUnfinished makes the file end at a position, by moving a torn line or a transaction with no commit mark into
// a file of its own. It fails with [ErrConflict] if the file ends sooner, or goes on with anything else. The lock must
// be held.
func (f *File) SetAsideUnfinished(end Position) error {
	info, err := f.Stat()
	switch {
	case err != nil:
		return f.home.Explain(err)
	case info.Size() == end.Offset:
		return nil
	case info.Size() < end.Offset:
		return ErrConflict
	}
	rest := io.NewSectionReader(f.file, end.Offset, info.Size()-end.Offset)
	what := "the unfinished last line of the log"
	if unfinishedFrom(rest, rest.Size()) == end.Seq+1 {
		what = "the unfinished transaction at the end of the log"
	} else if !isOneTornLine(rest) {
		return ErrConflict
	}
	aside := filepath.Join(f.home.Dir, asideName(kindTorn))
	if err := createSynced(aside, rest); err != nil {
		_ = os.Remove(aside) // the log still has it all
		return f.home.Explain(err)
	}
	if err := f.cutAt(end.Offset); err != nil {
		return f.home.Explain(err)
	}
	f.home.Warn("set aside " + what + " as " + aside)
	return nil
}

// isOneTornLine reports whether the end of a file is less than one record. It may start with the newline that the line
// before it lacked.
func isOneTornLine(end *io.SectionReader) bool {
	for line, err := range linesBefore(end, end.Size()) {
		if err != nil {
			return false
		}
		if _, err := Parse(line); !isTorn(line, err) {
			return false
		}
	}
	return true
}
