package log_test

import (
	"bytes"
	"context"
	"errors"
	"iter"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/store/log"
	"github.com/tandem/tandem/internal/store/log/logtest"
	"github.com/tandem/tandem/internal/store/storedir"
)

func TestFileIsALog(t *testing.T) {
	logtest.Run(t, func(t *testing.T) log.Log { return newLog(t) })
}

// fileLog makes each call as a command of its own would: it takes the lock, and opens the file anew.
type fileLog struct {
	*log.Home
	t *testing.T
}

func newLog(t *testing.T) fileLog {
	t.Helper()
	root := t.TempDir()
	dirs := &storedir.Dirs{Dir: filepath.Join(root, ".todos"), Backup: filepath.Join(root, ".git", "tandem")}
	l := fileLog{&log.Home{Dirs: dirs}, t}
	must(t, l.Create())
	must(t, l.with(func(*log.File) error { return nil }))
	return l
}

func (l fileLog) with(use func(*log.File) error) error {
	unlock, err := l.Lock(context.Background())
	if err != nil {
		return err
	}
	defer unlock()
	file, err := l.OpenToWrite()
	if err != nil {
		return err
	}
	defer file.Close()
	return use(file)
}

func (l fileLog) Since(from log.Position, apply func(log.Record) error) (end log.Position, err error) {
	err = l.with(func(file *log.File) error {
		end, err = file.Since(from, apply)
		return err
	})
	return end, err
}

func (l fileLog) Append(after log.Position, records iter.Seq2[log.Record, error]) (end log.Position, err error) {
	err = l.with(func(file *log.File) error {
		end, err = file.Append(after, records)
		return err
	})
	return end, err
}

func (l fileLog) Before(end log.Position) iter.Seq2[log.Record, error] {
	return func(yield func(log.Record, error) bool) {
		must(l.t, l.with(func(file *log.File) error {
			file.Before(end)(yield)
			return nil
		}))
	}
}

// end reads the whole log, and returns the position after it.
func (l fileLog) end() log.Position {
	l.t.Helper()
	end, err := l.Since(log.Position{}, ignore)
	must(l.t, err)
	return end
}

// add appends a record for each text, and returns the position after the last.
func (l fileLog) add(texts ...string) log.Position {
	l.t.Helper()
	end := l.end()
	for _, text := range texts {
		var err error
		end, err = l.Append(end, logtest.Note(end.Seq+1, text))
		must(l.t, err)
	}
	return end
}

// overwrite writes into the log's file, as cp does.
func (l fileLog) overwrite(data []byte) { must(l.t, os.WriteFile(l.Path(), data, 0o600)) }

func (l fileLog) mirrorPath() string { return filepath.Join(l.Backup, "mirror.jsonl") }

func (l fileLog) loseMirror() { must(l.t, os.Remove(l.mirrorPath())) }

func (l fileLog) content() []byte { return read(l.t, l.Path()) }

func TestTornLineIsSetAsideByTheNextAppend(t *testing.T) {
	l := newLog(t)
	l.add("first")
	const torn = `{"v":1,"seq":2,"cha`
	l.overwrite(append(l.content(), torn...))
	if end := l.end(); end.Seq != 1 {
		t.Fatalf("the log has %d records, want the torn one ignored", end.Seq)
	}

	l.add("second")
	if end := l.end(); end.Seq != 2 || end.Newlines != 2 {
		t.Errorf("the log has %d records on %d lines, want 2 on 2", end.Seq, end.Newlines)
	}
	asides, err := filepath.Glob(l.Path() + ".torn-*")
	must(t, err)
	if len(asides) != 1 || string(read(t, asides[0])) != torn {
		t.Errorf("set aside %v, want one file with the torn line", asides)
	}
}

func TestLastLineWithoutItsNewlineIsNotTorn(t *testing.T) {
	l := newLog(t)
	first := l.add("first")
	l.add("second")
	l.loseMirror()
	l.overwrite(bytes.TrimSpace(l.content()))
	if _, err := l.Append(first, logtest.Note(2, "rival")); !errors.Is(err, log.ErrConflict) {
		t.Errorf("appending in its place gave %v, want a conflict", err)
	}
	l.add("third")
	if end := l.end(); end.Seq != 3 {
		t.Errorf("the log has %d records, want 3", end.Seq)
	}
}

func TestEditInTheSameTickAsAnAppendIsNoticed(t *testing.T) {
	l := newLog(t)
	end := l.add("first")
	if appended := time.Unix(0, end.Modified); time.Since(appended) < time.Second {
		t.Error("the log's time is in the present second, which a file system may give to an edit too")
	}
	l.overwrite(bytes.Replace(l.content(), []byte("first"), []byte("frost"), 1))
	if _, err := l.Since(end, ignore); !errors.Is(err, log.ErrRewritten) {
		t.Errorf("reading on gave %v, want the log to count as rewritten", err)
	}
}

func ignore(log.Record) error { return nil }

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return data
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
