package store

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

const testSecret = "swordfish-pie"

// storeWithSecret has the secret in an entry, which it returns, and also in a title, a branch and a run file.
func storeWithSecret(t *testing.T) (s *Store, entry journal.Entry) {
	t.Helper()
	s = newStore(t)
	must(t, s.Update(t.Context(), func(tx *Tx) error {
		tx.At = time.Now()
		tx.Issues().Put(todo.Issue{ID: "td-a", Title: "Rotate " + testSecret, CreatedBranch: "fix/" + testSecret})
		entry = tx.Entries().Append(journal.Entry{Issue: "td-a", Type: journal.Progress, Text: "It is " + testSecret})
		return nil
	}))
	s.MarkHinted("ses_1", []string{testSecret})
	return s, entry
}

func redacting(req Redaction) func(*Tx) error {
	return func(tx *Tx) error {
		tx.At, tx.Command = time.Now(), "redact"
		_, err := tx.Redact(req)
		tx.Entries().Append(journal.Entry{Issue: "td-a", Text: RedactionPrefix + string(req.Entry.ID)})
		return err
	}
}

func filesWithSecret(t *testing.T, s *Store) (paths []string) {
	t.Helper()
	must(t, filepath.WalkDir(filepath.Dir(s.Dir), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && bytes.Contains(readFile(t, path), []byte(testSecret)) {
			paths = append(paths, path)
		}
		return err
	}))
	return paths
}

func TestRedactionLeavesTheSecretInNoFile(t *testing.T) {
	s, entry := storeWithSecret(t)
	backup := readFile(t, s.LogPath())
	must(t, os.WriteFile(s.LogPath()+".damaged-1", backup[:len(backup)-9], 0o600))
	check := func(when string) {
		must(t, s.View(t.Context(), func(tx *Tx) error {
			issue, _ := tx.Issues().Get("td-a")
			redacted, _ := tx.Entries().Get(entry.ID)
			if issue.Title != "Rotate [redacted]" || redacted.Text != "[redacted]" {
				t.Errorf("%s, the title is %q and the entry %q", when, issue.Title, redacted.Text)
			}
			return nil
		}))
		if paths := filesWithSecret(t, s); len(paths) > 0 {
			t.Errorf("%s, the secret is in %v", when, paths)
		}
		must(t, s.Verify(t.Context()))
	}

	must(t, s.Update(t.Context(), redacting(Redaction{Entry: entry, Named: testSecret})))
	check("after the redaction")

	must(t, os.Remove(s.LogPath()))
	must(t, os.WriteFile(s.LogPath(), backup, 0o600))
	check("after an old log was put in its place")
}

func TestRedactionThatIsNotCarriedOutChangesNothing(t *testing.T) {
	s, entry := storeWithSecret(t)
	before := readFile(t, s.LogPath())

	must(t, s.View(t.Context(), redacting(Redaction{Entry: entry, Named: testSecret})))
	for want, req := range map[fault.Code]Redaction{
		fault.NotFound: {Entry: entry, Named: "never-written"},
		fault.Conflict: {Entry: entry, Named: testSecret, NamesInUse: []string{"fix/" + testSecret}},
	} {
		if err := s.Update(t.Context(), redacting(req)); !fault.Is(err, want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if !bytes.Equal(readFile(t, s.LogPath()), before) || !s.Hinted("ses_1")[testSecret] {
		t.Error("the log or the run file was changed")
	}
}
