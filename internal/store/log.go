package store

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/tandem/tandem/internal/fault"
)

// Position is a place in the log, with a summary of all that comes before it.
type Position struct {
	Offset   int64
	Seq      int64
	Newlines int64
	CRC      uint32
}

func (p Position) after(data []byte) Position {
	p.Offset += int64(len(data))
	p.Newlines += int64(bytes.Count(data, []byte("\n")))
	p.CRC = crc32.Update(p.CRC, crc32.IEEETable, data)
	return p
}

type logFile struct{ *os.File }

func (s *Store) missing() error {
	return fault.New(fault.NotInitialized, "no Tandem store at %s", s.Dir).WithHint("make one with: td init")
}

// close drops the error, since whatever was written has been synced.
func (l *logFile) close() { _ = l.Close() }

// startsWith reports whether the log is still what it was up to p.
func (l *logFile) startsWith(p Position) bool {
	sum := crc32.NewIEEE()
	n, err := io.Copy(sum, io.NewSectionReader(l, 0, p.Offset))
	return err == nil && n == p.Offset && sum.Sum32() == p.CRC
}

// scan hands each record after p to fn and returns the position after the last.
// It stops short of a torn last line, which no command was told had succeeded.
func (l *logFile) scan(p Position, fn func(Record) error) (Position, error) {
	reader := bufio.NewReaderSize(io.NewSectionReader(l, p.Offset, math.MaxInt64-p.Offset), 64<<10)
	for {
		line, readErr := reader.ReadBytes('\n')
		last := errors.Is(readErr, io.EOF)
		if readErr != nil && !last {
			return p, fault.New(fault.Storage, "read %s: %w", l.Name(), readErr)
		}
		if content := trimLine(line); len(content) > 0 {
			record, err := parseRecord(content)
			switch {
			case errors.Is(err, errChecksum) && last:
				return p, nil
			case err == nil && record.Seq != p.Seq+1:
				err = fmt.Errorf("it is transaction %d where %d should be", record.Seq, p.Seq+1)
			case err == nil:
				err = fn(record)
			}
			if err != nil {
				return p, l.lineError(p.Newlines+1, err)
			}
			p.Seq++
		}
		if p = p.after(line); last {
			return p, nil
		}
	}
}

// trimLine drops what an editor or git's autocrlf may put around a line.
func trimLine(line []byte) []byte { return bytes.Trim(line, "\ufeff \t\r\n") }

func (l *logFile) lineError(number int64, err error) error {
	switch {
	case errors.Is(err, errStaleIndex):
		return err
	case errors.Is(err, errNewerFormat):
		return fault.New(fault.UpgradeRequired, "line %d of %s was %w: upgrade td", number, l.Name(), err)
	default:
		return fault.New(fault.DamagedLog, "%s is damaged at line %d: %w", l.Name(), number, err).
			WithHint("keep the original and save all that can be saved with: td doctor --fix")
	}
}

// append is the log's one write: add a record if nothing was added since p. When
// it returns without an error the record is on disk; otherwise it is not there.
func (l *logFile) append(p Position, r Record) (Position, error) {
	line, err := r.line()
	if err != nil {
		return p, err
	}
	if info, err := l.Stat(); err != nil || info.Size() != p.Offset {
		return p, errors.Join(errors.New("the log changed under the lock; nothing was written"), err)
	}
	last := []byte{'\n'}
	if p.Offset > 0 {
		if _, err := l.ReadAt(last, p.Offset-1); err != nil {
			return p, err
		}
	}
	if last[0] != '\n' {
		line = append([]byte{'\n'}, line...)
	}
	if _, err = l.Write(line); err == nil {
		// The index notices outside edits by the modification time. Setting it back
		// shows up even an edit within the same tick of the kernel's clock.
		_ = os.Chtimes(l.Name(), time.Time{}, time.Now().Add(-time.Second))
		err = l.Sync()
	}
	if err != nil {
		return p, errors.Join(err, l.cutAt(p.Offset))
	}
	p = p.after(line)
	p.Seq++
	return p, nil
}

// cutAt drops all after offset. It cuts the open file, because the log's name may have gone to another by now.
func (l *logFile) cutAt(offset int64) error {
	if runtime.GOOS == "windows" {
		// A file that is open for appending cannot be cut there, but neither can it lose its name.
		return os.Truncate(l.Name(), offset)
	}
	return l.Truncate(offset)
}

// setAsideTornLine moves whatever follows p into a file of its own.
func (s *Store) setAsideTornLine(log *logFile, p Position) error {
	info, err := log.Stat()
	if err != nil || info.Size() <= p.Offset {
		return s.ioError(err)
	}
	torn := make([]byte, info.Size()-p.Offset)
	if _, err := log.ReadAt(torn, p.Offset); err != nil {
		return s.ioError(err)
	}
	if bytes.ContainsRune(torn, '\n') {
		return s.ioError(errors.New("another process wrote to the log without the lock; nothing was written"))
	}
	aside := filepath.Join(s.Dir, asideName(kindTorn))
	if err := createSynced(aside, torn); err != nil {
		return s.ioError(err)
	}
	if err := log.cutAt(p.Offset); err != nil {
		return s.ioError(err)
	}
	s.warn("set aside the unfinished last line of the log as " + aside)
	return nil
}
