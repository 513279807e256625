package log_test

import (
	"bytes"
	"errors"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/store/log"
	"github.com/tandem/tandem/internal/store/log/logtest"
)

// withLong returns a log and its lines: a note, a transaction of so many lines, and the notes with the later texts.
func withLong(t *testing.T, length int, later ...string) (fileLog, [][]byte) {
	t.Helper()
	l := newLog(t)
	_, err := l.Append(l.add("first"), logtest.Long(2, length))
	must(t, err)
	l.add(later...)
	return l, slices.Collect(bytes.Lines(l.content()))
}

func TestUnfinishedTransactionIsIgnoredAndThenSetAside(t *testing.T) {
	_, lines := withLong(t, 4)
	hole := append(make([]byte, 4096), '\n')
	for name, tail := range map[string][]byte{
		"one line":                 lines[1],
		"all but the commit":       slices.Concat(lines[1:4]...),
		"a line without its end":   slices.Concat(lines[1], bytes.TrimSpace(lines[2])),
		"half of the commit line":  slices.Concat(lines[1], lines[2], lines[3], lines[4][:9000]),
		"a hole from a power cut":  slices.Concat(lines[1], hole, lines[3]),
		"a hole at the very start": slices.Concat(hole, lines[2]),
	} {
		for _, mirrored := range [][]byte{lines[0], slices.Concat(lines[0], tail)} {
			t.Run(name, func(t *testing.T) {
				l := newLog(t)
				l.overwrite(slices.Concat(lines[0], tail))
				must(t, os.WriteFile(l.mirrorPath(), mirrored, 0o600))
				applied := 0
				end, err := l.Since(log.Position{}, func(log.Record) error { applied++; return nil })
				if err != nil || end.Seq != 1 || applied != 1 {
					t.Fatalf("read %d records up to %d with %v, want only the first", applied, end.Seq, err)
				}
				l.add("second")
				if end := l.end(); end.Seq != 2 || end.Newlines != 2 || len(l.Diverged()) > 0 {
					t.Errorf("%d records on %d lines and copies %v, want 2 on 2", end.Seq, end.Newlines, l.Diverged())
				}
				asides, _ := filepath.Glob(l.Path() + ".torn-*")
				if len(asides) != 1 || !bytes.Equal(read(t, asides[0]), tail) {
					t.Errorf("set aside %v, want one file with all that was unfinished", asides)
				}
			})
		}
	}
}

// A reader without the lock would be turned away if it had to read the tail, which is more than it may.
func TestReaderWithoutTheLockPassesOverALongTail(t *testing.T) {
	l := newLog(t)
	first := l.add("first")
	unlocked := func() (log.Position, error) {
		file, err := l.OpenUnlocked()
		must(t, err)
		defer file.Close()
		return file.Since(first, func(r log.Record) error { return errors.New("read " + r.Describe()) })
	}
	_, err := l.Append(first, func(yield func(log.Record, error) bool) {
		for record, err := range logtest.Long(2, 40) {
			must(t, err)
			if end, err := unlocked(); err != nil || end.Seq != 1 {
				t.Errorf("before record %d, a reader got to %d with %v", record.Seq, end.Seq, err)
			}
			if !yield(record, nil) {
				return
			}
		}
	})
	must(t, err)
	if _, err := unlocked(); !errors.Is(err, log.ErrNeedsLock) {
		t.Errorf("after the commit a reader got %v, want it sent to the lock", err)
	}
}

func TestSalvageOfALongTransaction(t *testing.T) {
	_, l := withLong(t, 3, "last")
	_, other := withLong(t, 1, "third", "fourth")
	flip := func(line []byte) []byte { return bytes.Replace(line, []byte("long"), []byte("lung"), 1) }
	for name, c := range map[string]struct {
		lines [][]byte
		notes int
		lost  string
	}{
		"a damaged first line":          {[][]byte{l[0], flip(l[1]), l[2], l[3], l[4]}, 4, "record 2,"},
		"a missing middle line":         {[][]byte{l[0], l[1], l[3]}, 3, "record 3,"},
		"a damaged commit, then more":   {[][]byte{l[0], l[1], l[2], flip(l[3]), l[4]}, 4, "record 4,"},
		"a damaged commit, at the end":  {[][]byte{l[0], l[1], l[2], flip(l[3])}, 1, "no commit mark"},
		"no commit, then another's log": {[][]byte{l[0], l[1], l[2], other[3]}, 2, "no commit mark"},
		"swapped lines":                 {[][]byte{l[0], l[3], l[2], l[1], l[4]}, 5, ""},
	} {
		t.Run(name, func(t *testing.T) {
			damaged := newLog(t)
			damaged.overwrite(slices.Concat(c.lines...))
			if _, err := damaged.Since(log.Position{}, ignore); !fault.Is(err, fault.DamagedLog) {
				t.Fatalf("reading gave %v, want a damaged log", err)
			}
			var lost string
			must(t, damaged.with(func(file *log.File) error {
				plan, err := file.PlanSalvage(func(log.Change) error { return nil })
				must(t, err)
				salvaged, err := file.Salvage(plan)
				for _, loss := range salvaged.Lost {
					lost += loss.What + "\n"
				}
				return err
			}))
			notes := 0
			_, err := damaged.Since(log.Position{}, func(r log.Record) error { notes += len(r.Changes); return nil })
			must(t, err)
			reported := strings.Contains(lost, c.lost) && (lost == "") == (c.lost == "")
			if notes != c.notes || !reported {
				t.Errorf("kept %d notes and lost %q, want %d and %q", notes, lost, c.notes, c.lost)
			}
		})
	}
}

func TestExtendMakesAReplica(t *testing.T) {
	original, lines := withLong(t, 3, "last")
	replica := newLog(t)
	extend := func(lines ...[]byte) error {
		after := replica.end()
		return replica.with(func(file *log.File) error {
			_, err := file.Extend(after, withoutErrors(lines))
			return err
		})
	}
	for name, bad := range map[string][][]byte{
		"a gap":            {lines[0], lines[1], lines[3]},
		"no commit mark":   lines[:3],
		"a changed line":   {lines[0], bytes.Replace(lines[1], []byte("long"), []byte("lung"), 1)},
		"no newline":       {bytes.TrimSpace(lines[0])},
		"not from the end": lines[4:],
	} {
		if err := extend(bad...); err == nil || len(replica.content()) > 0 {
			t.Fatalf("lines with %s gave %v and left %d bytes", name, err, len(replica.content()))
		}
	}
	must(t, extend(lines...))
	for _, path := range []string{replica.Path(), replica.mirrorPath()} {
		if !bytes.Equal(read(t, path), original.content()) {
			t.Errorf("%s is not the original, byte for byte", path)
		}
	}
}

func withoutErrors(lines [][]byte) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		for _, line := range lines {
			if !yield(line, nil) {
				return
			}
		}
	}
}

// A backup that was taken during an import is older than the log, not diverged from it.
func TestCopyFromTheMiddleOfATransactionIsSuperseded(t *testing.T) {
	l, lines := withLong(t, 3, "last")
	whole := l.content()
	l.overwrite(slices.Concat(lines[:3]...))
	if end := l.end(); end.Seq != 5 || !bytes.Equal(l.content(), whole) || len(l.Diverged()) > 0 {
		t.Errorf("the log has %d records and copies %v, want all 5 back from the mirror", end.Seq, l.Diverged())
	}
}
