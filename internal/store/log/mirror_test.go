package log_test

import (
	"bytes"
	"errors"
	"os"
	"testing"

	"github.com/tandem/tandem/internal/store/log"
	"github.com/tandem/tandem/internal/store/log/logtest"
)

func TestOverwrittenLogComesBackFromItsMirror(t *testing.T) {
	for name, keep := range map[string]func(whole []byte) int{
		"an older log":       func(whole []byte) int { return bytes.IndexByte(whole, '\n') + 1 },
		"a copy in progress": func(whole []byte) int { return len(whole) - 20 },
		"an empty file":      func([]byte) int { return 0 },
	} {
		t.Run(name, func(t *testing.T) {
			l := newLog(t)
			l.add("first", "second", "third")
			whole := l.content()
			l.overwrite(whole[:keep(whole)])
			if _, err := l.OpenUnlocked(); !errors.Is(err, log.ErrNeedsLock) {
				t.Errorf("a reader got %v, want to be sent for the lock", err)
			}
			l.end()
			if !bytes.Equal(l.content(), whole) || !l.Linked() || len(l.Diverged()) > 0 {
				t.Errorf("the log is\n%s\nlinked: %t, diverged: %v", l.content(), l.Linked(), l.Diverged())
			}
			// The mirror is still a file of its own.
			l.overwrite(nil)
			if end := l.end(); end.Seq != 3 {
				t.Errorf("after a second overwrite the log has %d records", end.Seq)
			}
		})
	}
}

func TestAnotherHistoryCopiedOverTheLogIsSetAside(t *testing.T) {
	l, other := newLog(t), newLog(t)
	l.add("ours")
	other.add("theirs", "and more")
	ours := l.content()
	l.overwrite(other.content())
	l.end()
	diverged := l.Diverged()
	if !bytes.Equal(l.content(), ours) || len(diverged) != 1 || !bytes.Equal(read(t, diverged[0]), other.content()) {
		t.Errorf("the log is\n%s\nand set aside are %v", l.content(), diverged)
	}
}

func TestLogOverwrittenWhileOpenIsAConflict(t *testing.T) {
	l := newLog(t)
	l.add("first")
	backup := l.content()
	end := l.add("second")
	must(t, l.with(func(file *log.File) error {
		l.overwrite(backup)
		if _, err := file.Since(log.Position{}, ignore); !errors.Is(err, log.ErrConflict) {
			t.Errorf("reading gave %v", err)
		}
		if _, err := file.Append(end, logtest.Note(3, "third")); !errors.Is(err, log.ErrConflict) {
			t.Errorf("appending gave %v", err)
		}
		return nil
	}))
}

func TestNextWriterMendsTheMirror(t *testing.T) {
	for name, spoil := range map[string]func(mirror []byte) []byte{
		"behind":          func(mirror []byte) []byte { return mirror[:len(mirror)/3] },
		"empty":           func([]byte) []byte { return nil },
		"ending in zeros": func(mirror []byte) []byte { return append(mirror[:len(mirror)-30], make([]byte, 30)...) },
		"garbage":         func([]byte) []byte { return []byte("garbage\n") },
	} {
		t.Run(name, func(t *testing.T) {
			l := newLog(t)
			l.add("first", "second")
			must(t, os.WriteFile(l.mirrorPath(), spoil(l.content()), 0o600))
			end := l.add("third")
			if end.Seq != 3 || !bytes.Equal(read(t, l.mirrorPath()), l.content()) || len(l.Diverged()) > 0 {
				t.Errorf("the mirror is\n%s\nand set aside are %v", read(t, l.mirrorPath()), l.Diverged())
			}
		})
	}
}
