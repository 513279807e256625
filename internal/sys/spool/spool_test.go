package spool

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"testing/iotest"

	"github.com/tandem/tandem/internal/fault"
)

func TestReadsBackWhatWasWritten(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("TMPDIR", dir)
	all := make([]byte, inMemory+inMemory/8)
	_, _ = rand.NewChaCha8([32]byte{}).Read(all)
	var s Spool
	for start := 0; start < len(all); start += 70_001 {
		s.Add(all[start:min(start+70_001, len(all))])
	}
	if s.filed == 0 || len(s.pending) == 0 {
		t.Fatalf("%d bytes are in the file and %d in memory, want some in each", s.filed, len(s.pending))
	}
	for _, at := range []Span{{0, 0}, {0, 9}, {s.filed - 5, s.filed + 5}, {s.filed, s.Size()}, {0, s.Size()}} {
		if !bytes.Equal(s.Get(at), all[at.Start:at.End]) {
			t.Errorf("%v is not what was written", at)
		}
	}
	s.Close()
	if left, _ := os.ReadDir(dir); len(left) > 0 || s.Err() != nil {
		t.Errorf("left %v behind, with the error %v", left, s.Err())
	}
}

func TestOnlyALargeSpoolNeedsADirectory(t *testing.T) {
	missing := filepath.Join(t.TempDir(), "missing")
	t.Setenv("TMPDIR", missing)
	t.Setenv("TMP", missing)
	var s Spool
	defer s.Close()
	small := s.Add([]byte("small"))
	if err := iotest.TestReader(s.Reader(), []byte("small")); err != nil {
		t.Error(err)
	}
	s.Add(make([]byte, inMemory))
	s.Add([]byte("more"))
	if !fault.Is(s.Err(), fault.Storage) || s.Get(small) != nil {
		t.Errorf("got %v, want a storage error and no more answers", s.Err())
	}
}
