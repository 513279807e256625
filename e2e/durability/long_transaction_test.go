//go:build linux && amd64

package durability

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/tandem/tandem/internal/tdtest"
)

const logFile = "repo/.todos/log.jsonl"

// withLongBacklog returns a repository with one issue, and the command that imports so many more, each of which fills a
// line of the log.
func withLongBacklog(t *testing.T, issues, size int) (repo tdtest.Shell, args []string) {
	t.Helper()
	repo = tdtest.NewRepo(t).With("TD_SESSION_ID=worker")
	repo.Create("Before")
	var file strings.Builder
	for n := range issues {
		fmt.Fprintf(&file, `{"id":"bd-%d","title":"Imported","description":%q,"comments":["Said of it"]}`+"\n",
			n, strings.Repeat("x", size))
	}
	repo.Write("../backlog.jsonl", file.String())
	return repo, []string{"import", "../backlog.jsonl"}
}

func countIssues(repo tdtest.Shell) int {
	return int(repo.TD("list", "--all", "--limit", "0", "--json").Get("#").Int())
}

// stepsOnLog returns the places, among a command's steps, of those that write or sync the log.
func stepsOnLog(steps []step) (places []int, calls string) {
	for at, s := range steps {
		if s.path == logFile {
			places = append(places, at)
			calls += s.call + " "
		}
	}
	return places, calls
}

// runAtStepOnLog has the mishap begin at one of the steps on the log. It counts only those, because an import writes
// its index alongside, so that a step's place among all of them differs from one run to the next.
func (t trial) runAtStepOnLog(tb *testing.T, repo tdtest.Shell, nth int, args ...string) tdtest.Result {
	onLog, since := 0, 0
	return traced(tb, repo, args, func(s step) fate {
		if s.path == logFile {
			onLog++
		}
		if onLog <= nth {
			return fate{}
		}
		decided := t.mishap(since, s)
		since++
		if s.call == "unlock" { // which touches no disk
			return fate{kill: decided.kill}
		}
		return decided
	})
}

func TestKillAtEveryLineOfALongTransaction(t *testing.T) {
	t.Parallel()
	issues := tdtest.Effort(4, 40)
	repo, args := withLongBacklog(t, issues, 40_000)
	restore := checkpoint(t, repo)
	restore()
	steps := stepsOf(t, repo, args...)
	places, calls := stepsOnLog(steps)
	if want := strings.Repeat("write ", issues-1) + "sync write sync "; calls != want {
		t.Fatalf("the log got: %s\nwant its lines, a sync, the commit mark and a sync: %s", calls, want)
	}

	for _, name := range []string{"killed", "killed in mid-write", "the disk fills"} {
		for n, at := range places {
			if name == "killed in mid-write" && steps[at].call != "write" {
				continue
			}
			restore()
			mishap := trial{name, at, steps[at], mishaps()[name]}
			result := mishap.runAtStepOnLog(t, repo, n, args...)
			want := 1
			markIsWritten := n == len(places)-1 && name == "killed"
			if markIsWritten {
				want += issues
			}
			if got := countIssues(repo); got != want || result.Status == 0 {
				t.Fatalf("%v: it left %d issues, want %d: %v", mishap, got, want, result)
			}
			repo.Create("After")
			repo.TD(args...)
			if got := countIssues(repo); got != issues+2 {
				t.Fatalf("%v: a write and a second import left %d issues, want %d", mishap, got, issues+2)
			}
			mustBeSound(t, repo)
			if !bytes.Equal(read(t, repo.Path(".git/tandem/mirror.jsonl")), read(t, storeOf(repo).LogPath())) {
				t.Fatalf("%v: the mirror is not the log", mishap)
			}
		}
	}
}

// The import is held still, with the lock, before each of its steps up to the commit mark. A reader that waited for
// the lock would fail. Its lines come to more than a reader without the lock would ever replay.
func TestReadersCarryOnDuringALongTransaction(t *testing.T) {
	t.Parallel()
	const issues = 4
	repo, args := withLongBacklog(t, issues, 600_000)
	reader := repo.With("TD_SESSION_ID=reader")
	linesWritten, reads := 0, 0
	committed := func() bool {
		return bytes.Count(read(t, storeOf(repo).LogPath()), []byte(`"commit":true`)) > 1
	}
	result := traced(t, repo, args, func(s step) fate {
		if linesWritten > 0 && s.path == logFile && !committed() {
			reads++
			found := reader.TD("search", "Said of it", "--json").Get("#").Int()
			if got := countIssues(reader); got != 1 || found != 0 {
				t.Errorf("after %d lines a reader saw %d issues and %d comments", linesWritten, got, found)
			}
		}
		if s == (step{"write", logFile}) {
			linesWritten++
		}
		return fate{}
	})
	if got := countIssues(reader); result.Status != 0 || got != issues+1 || reads < issues {
		t.Errorf("after %d reads the import left %d issues: %v", reads, got, result)
	}
}

func TestReadersTakeNoLockAfterAKilledImport(t *testing.T) {
	t.Parallel()
	repo, args := withLongBacklog(t, 4, 600_000)
	traced(t, repo, args, func(s step) fate { return fate{kill: s == step{"sync", logFile}} })
	if size := len(read(t, storeOf(repo).LogPath())); size < 2<<20 {
		t.Fatalf("the log has only %d bytes, want an unfinished import", size)
	}
	result := traced(t, repo, []string{"list", "--json"}, func(s step) fate {
		if s.call == "lock" {
			t.Errorf("the reader took the step %v", s)
			return fate{errno: syscall.ENOLCK}
		}
		return fate{}
	})
	if result.Get("#").Int() != 1 {
		t.Errorf("the reader saw %v", result)
	}
	repo.TD("doctor")
	if written := repo.TD("create", "After"); !strings.Contains(written.Stderr, "unfinished transaction") {
		t.Errorf("the next write did not say what it set aside: %v", written)
	}
	if asides, _ := filepath.Glob(storeOf(repo).LogPath() + ".torn-*"); len(asides) != 1 {
		t.Errorf("it set aside %v", asides)
	}
}
