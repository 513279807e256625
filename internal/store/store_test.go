package store

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/store/log/logtest"
	"github.com/tandem/tandem/todo"
)

// appendWithoutTheLock adds a note to the log, as a writer on another machine would.
func appendWithoutTheLock(t *testing.T, tx *Tx) {
	t.Helper()
	_, err := tx.log.Append(tx.index.Position(), logtest.Note(tx.Seq()+1, "the rival's"))
	must(t, err)
}

func TestUpdateRunsAgainAfterLosingARace(t *testing.T) {
	s := newStore(t)
	attempts := 0
	must(t, s.Update(t.Context(), func(tx *Tx) error {
		attempts++
		if attempts <= 2 {
			appendWithoutTheLock(t, tx)
		}
		tx.Notes().Put("ours", todo.Note{Content: fmt.Sprint("after ", len(tx.Notes().All()))})
		return nil
	}))
	must(t, s.View(t.Context(), func(tx *Tx) error {
		ours, _ := tx.Notes().Get("ours")
		if ours.Content != "after 2" || tx.Seq() != 3 {
			t.Errorf("our note says %q in a log of %d, want it decided after both of the rival's", ours.Content, tx.Seq())
		}
		return nil
	}))
	must(t, s.Verify(t.Context()))
}

func TestUpdateGivesUpIfItLosesEveryRace(t *testing.T) {
	s := newStore(t)
	attempts := 0
	err := s.Update(t.Context(), func(tx *Tx) error {
		attempts++
		appendWithoutTheLock(t, tx)
		tx.Notes().Put("ours", todo.Note{Content: "never"})
		return nil
	})
	if !fault.Is(err, fault.Storage) || attempts != maxAttempts {
		t.Errorf("got %v after %d attempts, want a storage error after %d", err, attempts, maxAttempts)
	}
	must(t, s.View(t.Context(), func(tx *Tx) error {
		if tx.Notes().Has("ours") {
			t.Error("the failed write was stored")
		}
		return nil
	}))
}

// A writer may replace a file of the index between a reader's look at the head and its lookup.
func TestAReadThatCountsOnARecordRunsAgainIfItsFileHasGone(t *testing.T) {
	s := newStore(t)
	must(t, s.Update(t.Context(), func(tx *Tx) error {
		tx.Notes().Put("ours", todo.Note{Content: "known to be there"})
		return nil
	}))
	attempts, content := 0, ""
	must(t, s.View(t.Context(), func(tx *Tx) error {
		attempts++
		if attempts == 1 {
			must(t, os.RemoveAll(s.home.IndexDir()))
		}
		content = tx.Notes().All()[0].Content
		return nil
	}))
	if attempts != 2 || content != "known to be there" {
		t.Errorf("read %q in %d attempts, want the note in 2", content, attempts)
	}
}

func TestAPanicOnASoundIndexIsNotHidden(t *testing.T) {
	s := newStore(t)
	defer func() {
		if recover() == nil {
			t.Error("the panic was swallowed")
		}
	}()
	must(t, s.View(t.Context(), func(*Tx) error { panic("a bug") }))
}

func newStore(t *testing.T) *Store {
	t.Helper()
	root := t.TempDir()
	s := New(Options{Dir: filepath.Join(root, DirName), Backup: filepath.Join(root, ".git", "tandem")})
	must(t, s.Init(t.Context()))
	return s
}

func readFile(t *testing.T, path string) []byte {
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
