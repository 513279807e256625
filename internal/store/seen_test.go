package store

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

func TestLastSeen(t *testing.T) {
	began := time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC)
	wrote, read, now := began.Add(5*time.Minute), began.Add(time.Hour), began.Add(2*time.Hour)
	yearAgo := now.AddDate(-1, 0, 0)
	worker := session.Session{ID: "ses_1", Line: "ses_1", SeenAt: began}
	loseRun := func(s *Store) { must(t, os.RemoveAll(s.RunPath())) }

	for name, c := range map[string]struct {
		mishap    func(*Store)
		now, want time.Time
	}{
		"a read renews the lease": {func(*Store) {}, now, read},
		"run/ is lost":            {loseRun, now, read},
		"the link is lost too": {func(s *Store) {
			loseRun(s)
			must(t, os.Remove(filepath.Join(s.Backup, "seen", string(worker.Line))))
		}, now, wrote},
		"the mark is a moment ahead": {func(s *Store) { s.MarkSeen(worker, now.Add(time.Second)) }, now, now},
		"the mark is a year ahead":   {func(s *Store) { s.MarkSeen(worker, now.AddDate(1, 0, 0)) }, now, wrote},
		"the clock is set back":      {func(*Store) {}, yearAgo, yearAgo},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStore(t)
			must(t, s.Update(t.Context(), func(tx *Tx) error {
				tx.At, tx.Session = wrote, worker.ID
				tx.Notes().Put("nt-1", todo.Note{ID: "nt-1"})
				return nil
			}))
			s.MarkSeen(worker, read)
			c.mishap(s)
			must(t, s.View(t.Context(), func(tx *Tx) error {
				if got := tx.LastSeen(worker, c.now); !got.Equal(c.want) {
					t.Errorf("last seen at %v, want %v", got, c.want)
				}
				if later := tx.LastSeen(worker, c.now.Add(time.Hour)); later.Sub(c.want) > time.Minute {
					t.Errorf("an hour later it has moved on to %v, so the lease would never run out", later)
				}
				return nil
			}))
		})
	}
}
