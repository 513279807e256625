//go:build unix

package durability

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/tdtest"
	"github.com/tandem/tandem/todo"
)

func flipped(data []byte, at int) []byte {
	data = slices.Clone(data)
	data[at] ^= 1 << (at % 8)
	return data
}

func TestLogCutInItsLastLine(t *testing.T) {
	t.Parallel()
	repo := tdtest.NewRepo(t)
	a, b := repo.Create("A"), repo.Create("B")
	path := storeOf(repo).LogPath()
	earlier := len(read(t, path))
	repo.TD("update", a, b, "--priority", "P0")
	whole := read(t, path)
	project := open(t, repo, coord.Options{})

	length := len(whole) - earlier
	for n, kept := range append(sample(t, length, 30), 0, 1, length-2, length-1) {
		// A line that a crash cut short never reached the mirror.
		check(t, os.Remove(repo.Path(".git/tandem/mirror.jsonl")))
		// The index has seen the whole line or, every other time, none of it.
		check(t, os.WriteFile(path, whole[:earlier+n%2*length], 0o644))
		_, err := storeOf(repo).Rebuild(t.Context())
		check(t, err)
		check(t, os.WriteFile(path, whole[:earlier+kept], 0o644))

		want := todo.Priority("P2")
		if kept == length-1 { // only the newline is missing
			want = "P0"
		}
		for range 2 { // as found, and after a write
			shown, err := project.Issues().Show(t.Context(), a, b)
			if err != nil || shown[0].Priority != want || shown[1].Priority != want {
				t.Fatalf("with %d bytes of %d: want both %s, got %+v, %v", kept, length, want, shown, err)
			}
			_, err = project.Journal().Log(t.Context(), coord.Statement{Issue: a, Text: "After the cut"})
			check(t, err)
		}
		mustBeSound(t, repo)
	}
}

func TestFlippedByteInTheLog(t *testing.T) {
	t.Parallel()
	repo := tdtest.NewRepo(t)
	id := repo.Create("A")
	repo.TD("start", id)
	repo.TD("log", "An entry")
	path := storeOf(repo).LogPath()
	whole := read(t, path)
	project := open(t, repo, coord.Options{})

	// Without its last newline, a last line cannot be told from a torn one.
	for _, at := range sample(t, len(whole)-1, 200) {
		damaged := flipped(whole, at)
		check(t, os.WriteFile(path, damaged, 0o644))
		line := fmt.Sprint("line ", 1+bytes.Count(whole[:at], []byte("\n")))

		_, err := project.Journal().Log(t.Context(), coord.Statement{Issue: id, Text: "Refused"})
		for _, err := range []error{err, storeOf(repo).Verify(t.Context())} {
			inVersion := bytes.HasSuffix(whole[:at], []byte(`{"v":`)) && fault.Is(err, fault.UpgradeRequired)
			if !fault.Is(err, fault.DamagedLog) && !inVersion || !strings.Contains(err.Error(), line) {
				t.Fatalf("byte %d: want damage at %s, got %v", at, line, err)
			}
		}
		if !bytes.Equal(read(t, path), damaged) {
			t.Fatalf("byte %d: the damaged log was written to", at)
		}
	}
}

func TestDamageToEachIndexFile(t *testing.T) {
	t.Parallel()
	repo := tdtest.NewRepo(t)
	a, b := repo.Create("Open", "--description", "needle"), repo.Create("Closed needle")
	repo.TD("close", b)
	repo.TD("start", a)
	repo.TD("log", "A needle too")
	answers := func() string {
		script := `td list --all --json; td show $1 $2 --json; td search needle --json; td whoami --json`
		return differsByRun.ReplaceAllString(repo.Must("sh", "-ec", script, "sh", a, b).Stdout, "…")
	}
	want := answers()
	// The files get new names each time, but their order stays.
	rebuiltFiles := func() []string {
		repo.TD("rebuild-state")
		files, err := filepath.Glob(repo.Path(".todos/index/*"))
		if err != nil || len(files) < 5 {
			t.Fatalf("the index is %v: %v", files, err)
		}
		return files
	}

	r := tdtest.Random(t, 0)
	for n := range rebuiltFiles() {
		for round := range tdtest.Effort(2, 40) {
			file := rebuiltFiles()[n]
			data, err := os.ReadFile(file)
			check(t, err)
			at := r.IntN(len(data))
			damaged := flipped(data, at)
			if round%2 == 1 { // as a power cut leaves a file: short, or ending in zeros
				damaged = slices.Concat(data[:at], make([]byte, r.IntN(2)*(len(data)-at)))
			}
			check(t, os.WriteFile(file, damaged, 0o644))
			if got := answers(); got != want {
				t.Fatalf("%s, damaged at byte %d, gave\n%s\nwant\n%s", file, at, got, want)
			}
		}
	}
}

func TestClockJumpsBack(t *testing.T) {
	t.Parallel()
	repo := tdtest.NewRepo(t)
	id := repo.Create("A")
	now := time.Now()
	as := func(name string) *coord.Project {
		return open(t, repo, coord.Options{Env: []string{"TD_SESSION_ID=" + name}, Now: func() time.Time { return now }})
	}
	start := coord.Start{Move: coord.Move{Issues: []string{id}}}
	_, err := as("holder").Claims().Start(t.Context(), start)
	check(t, err)
	for _, note := range []string{"first", "second", "third"} {
		_, err = as("holder").Journal().Handoff(t.Context(), coord.Handoff{Issue: id, Note: note})
		check(t, err)
		_, err = as("holder").Journal().Log(t.Context(), coord.Statement{Text: "Carrying on"})
		check(t, err)
		now = now.AddDate(-1, 0, 0)
	}

	if got := repo.TD("show", id, "--json").Get("handoff.note").Str; got != "third" {
		t.Errorf("the last handoff is the %s", got)
	}
	if _, err := as("rival").Claims().Start(t.Context(), start); !fault.Is(err, fault.Conflict) {
		t.Errorf("the jump ended the lease: %v", err)
	}
	// Once the holder has called again, its lease runs by the new clock.
	_, err = as("holder").Journal().Log(t.Context(), coord.Statement{Text: "Still here"})
	check(t, err)
	now = now.Add(3 * time.Hour)
	if _, err := as("rival").Claims().Start(t.Context(), start); err != nil {
		t.Errorf("the lease outlasts its two hours: %v", err)
	}
	mustBeSound(t, repo)
}
