package store

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/rules/attempt"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

const testSecret = "swordfish-pie"

// storeWithSecret has the secret in an entry, which it returns, and also in a title, a branch, a check's warning and a
// run file.
func storeWithSecret(t *testing.T) (s *Store, entry journal.Entry) {
	t.Helper()
	s = newStore(t)
	must(t, s.Update(t.Context(), func(tx *Tx) error {
		tx.At = time.Now()
		tx.Issues().Put(todo.Issue{ID: "td-a", Title: "Rotate " + testSecret, CreatedBranch: "fix/" + testSecret})
		entry = tx.Entries().Append(journal.Entry{Issue: "td-a", Type: journal.Progress, Text: "It is " + testSecret})
		tx.Attempts().Put(attempt.Attempt{Issue: "td-a", Number: 1, Warnings: []string{"deletes " + testSecret + "_test.go"}})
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

// A redaction and a salvage each try their log on an index of their own, which a long log spills into the real one's
// directory.
func TestATrialThatSpillsLeavesASoundIndex(t *testing.T) {
	s, entry := storeWithSecret(t)
	const long = 6
	for range long {
		must(t, s.Update(t.Context(), func(tx *Tx) error {
			tx.Entries().Append(journal.Entry{Issue: "td-a", Type: journal.Progress, Text: strings.Repeat("x", 1<<20)})
			return nil
		}))
	}
	must(t, s.Update(t.Context(), redacting(Redaction{Entry: entry, Named: testSecret})))
	must(t, s.Verify(t.Context()))
	if paths := filesWithSecret(t, s); len(paths) > 0 {
		t.Errorf("the secret is in %v", paths)
	}

	must(t, os.WriteFile(s.LogPath(), append([]byte("garbage\n"), readFile(t, s.LogPath())...), 0o600))
	salvaged, err := s.Salvage(t.Context())
	must(t, err)
	must(t, s.Verify(t.Context()))
	if salvaged.Kept != long+2 {
		t.Errorf("the salvage kept %d transactions, want %d", salvaged.Kept, long+2)
	}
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
