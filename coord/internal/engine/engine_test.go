package engine

import (
	"path/filepath"
	"testing"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// newStore makes a project without git, and returns a function that opens it as the session of a given name.
func newStore(t *testing.T) func(name string) *Project {
	t.Helper()
	dir := t.TempDir()
	as := func(name string) *Project {
		env := []string{"HOME=" + dir, "GIT_CEILING_DIRECTORIES=" + filepath.Dir(dir), "TD_SESSION_ID=" + name}
		p, err := Locate(api.Options{Dir: dir, Env: env})
		if err != nil {
			t.Fatal(err)
		}
		return p
	}
	if err := as("").Store.Init(t.Context()); err != nil {
		t.Fatal(err)
	}
	return as
}

// write runs a use case that must succeed, and returns the session that it ended in.
func write(t *testing.T, p *Project, use func(*Txn) error) session.ID {
	t.Helper()
	me, err := Write(t.Context(), p, "test", func(txn *Txn) (session.ID, error) {
		err := use(txn)
		return txn.Me.ID, err
	})
	if err != nil {
		t.Fatal(err)
	}
	return me
}

// read returns what a function finds in the store.
func read[R any](t *testing.T, p *Project, find func(*Txn) R) R {
	t.Helper()
	found, err := Read(t.Context(), p, func(txn *Txn) (R, error) { return find(txn), nil })
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func TestWriteAsGivesTheProcessNoSession(t *testing.T) {
	as := newStore(t)
	overheard := write(t, as("agent"), func(*Txn) error { return nil })
	entry, err := WriteAs(t.Context(), as("worker"), overheard, "test", func(txn *Txn) (journal.Entry, error) {
		txn.Save(&todo.Issue{ID: "td-000001"})
		return txn.RecordEntry(journal.Entry{Issue: "td-000001", Text: "heard"}), nil
	})
	if err != nil || entry.Session != overheard {
		t.Fatalf("the entry is by %q, want %q: %v", entry.Session, overheard, err)
	}
	if running := read(t, as("agent"), (*Txn).RunningSessions); len(running) != 1 {
		t.Errorf("the sessions are %+v, want only the agent's", running)
	}
}

func TestLivingSuccessor(t *testing.T) {
	p := newStore(t)("agent")
	succeed := func(txn *Txn) error {
		txn.StartSuccessor()
		return nil
	}
	first := write(t, p, func(*Txn) error { return nil })
	second, third := write(t, p, succeed), write(t, p, succeed)
	for id, want := range map[session.ID]session.ID{first: third, second: third, third: third, "imported": "imported"} {
		write(t, p, func(txn *Txn) error {
			if got, known := txn.LivingSuccessor(id); got != want || known != (id != "imported") {
				t.Errorf("%s: got %s, known %t; want %s", id, got, known, want)
			}
			return nil
		})
	}
}
