package store_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// salvageable makes a store whose log has these lines: issue a, issue b, an entry
// on a, an entry on b, another on a.
func salvageable(t *testing.T) (*store.Store, [][]byte) {
	t.Helper()
	s := store.New(store.Options{Dir: filepath.Join(t.TempDir(), store.DirName), Backup: t.TempDir()})
	if err := s.Init(t.Context()); err != nil {
		t.Fatal(err)
	}
	for n, id := range []todo.ID{"td-a", "td-b", "td-a", "td-b", "td-a"} {
		err := s.Update(t.Context(), func(tx *store.Tx) error {
			if n < 2 {
				tx.Issues().Put(todo.Issue{ID: id, Title: `{"v":1} and ],"crc":"`, Status: todo.Open})
			} else {
				tx.Entries().Append(journal.Entry{Issue: id, Type: journal.Progress, Text: "text"})
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	data, err := os.ReadFile(s.LogPath())
	if err != nil {
		t.Fatal(err)
	}
	return s, slices.Collect(bytes.Lines(data))
}

func TestSalvageSavesAllThatIsIntact(t *testing.T) {
	flip := func(line []byte) []byte { return bytes.Replace(line, []byte("td-"), []byte("tb-"), 1) }
	for name, c := range map[string]struct {
		damage func(l [][]byte) [][]byte
		kept   int64
		lost   []string
	}{
		"a flipped byte in an entry": {
			func(l [][]byte) [][]byte { return [][]byte{l[0], l[1], flip(l[2]), l[3], l[4]} },
			4, []string{"cannot be trusted", "record 3,"},
		},
		"a flipped byte in an issue": {
			func(l [][]byte) [][]byte { return [][]byte{l[0], flip(l[1]), l[2], l[3], l[4]} },
			3, []string{"cannot be trusted", "record 2,", "ev-b-1 belongs to no issue"},
		},
		"a flipped newline": {
			func(l [][]byte) [][]byte { return [][]byte{l[0], bytes.TrimSpace(l[1]), {0}, l[2], l[3], l[4]} },
			5, []string{"1 byte that"},
		},
		"deleted lines": {
			func(l [][]byte) [][]byte { return [][]byte{l[0], l[1], l[4]} }, 3, []string{"records 3 to 4"},
		},
		"a repeated line": {
			func(l [][]byte) [][]byte { return [][]byte{l[0], l[1], l[1], l[2], l[3], l[4]} }, 5, []string{"a second record 2"},
		},
		"swapped lines": {
			func(l [][]byte) [][]byte { return [][]byte{l[2], l[1], l[0], l[3], l[4]} }, 5, nil,
		},
	} {
		t.Run(name, func(t *testing.T) {
			s, lines := salvageable(t)
			damaged := bytes.Join(c.damage(lines), nil)
			if err := os.WriteFile(s.LogPath(), damaged, 0o600); err != nil {
				t.Fatal(err)
			}
			// With its mirror, the log would be mended whole.
			if err := os.Remove(filepath.Join(s.Backup, "mirror.jsonl")); err != nil {
				t.Fatal(err)
			}
			if err := s.Verify(t.Context()); !fault.Is(err, fault.DamagedLog) {
				t.Fatalf("Verify before = %v, want a damaged log", err)
			}
			got, err := s.Salvage(t.Context())
			if err != nil {
				t.Fatal(err)
			}
			if got.Kept != c.kept || !slices.EqualFunc(got.Lost, c.lost, func(l store.Loss, want string) bool { return strings.Contains(l.What, want) }) {
				t.Errorf("kept %d and lost %v, want %d and %q", got.Kept, got.Lost, c.kept, c.lost)
			}
			if original, _ := os.ReadFile(got.Original); !bytes.Equal(original, damaged) {
				t.Error("the original was not kept as it was")
			}
			if err := s.Verify(t.Context()); err != nil || !s.BackupCurrent() {
				t.Errorf("afterwards Verify = %v and BackupCurrent = %v", err, s.BackupCurrent())
			}
		})
	}
}
