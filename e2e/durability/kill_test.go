//go:build unix

package durability

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/tdtest"
)

// An assassin runs commands, and kills most of them at a random moment.
type assassin struct {
	random *rand.Rand
	// lifespan follows how long a command takes on this machine, as loaded now.
	lifespan time.Duration
}

// run kills the command's whole process group, so git dies with td.
func (a *assassin) run(t *testing.T, shell tdtest.Shell, args ...string) (killed bool) {
	var output strings.Builder
	cmd := shell.Command("td", args...)
	cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = &output, &output, &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		t.Error(err)
		return true
	}
	a.lifespan = cmp.Or(a.lifespan, 100*time.Millisecond)
	// Nothing is written while a process starts up, so its first third is spared.
	moment := a.lifespan/3 + time.Duration(a.random.Int64N(int64(a.lifespan)))
	blow := time.AfterFunc(moment, func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) })
	err := cmd.Wait()
	blow.Stop()
	if killed = !cmd.ProcessState.Exited(); killed {
		a.lifespan += a.lifespan / 8
		return true
	}
	if a.lifespan -= a.lifespan / 8; err != nil {
		t.Errorf("td %.80q: %v\n%s", args, err, &output)
	}
	return false
}

// backlog is a file for td import, with n issues that all have the title.
func backlog(title string, n int) (lines string) {
	for i := range n {
		lines += fmt.Sprintf(`{"id":"%s-%d","title":%q,"status":"open","issue_type":"task","created_at":"2026-03-01T10:00:00Z"}`+"\n", title, i, title)
	}
	return lines
}

// Each write has two parts, which go to different files of the index. The long
// descriptions make the index rewrite its files often.
func TestKilledWritersLoseNothing(t *testing.T) {
	t.Parallel()
	const writers, parts = 4, 2
	repo := tdtest.NewRepo(t)
	a, b := repo.Create("A"), repo.Create("B")

	var kills atomic.Int64
	var all sync.WaitGroup
	acknowledged := make([]map[string]bool, writers)
	for w := range writers {
		acknowledged[w] = map[string]bool{}
		all.Go(func() {
			killer := assassin{random: tdtest.Random(t, w)}
			shell := repo.With(fmt.Sprint("TD_SESSION_ID=writer-", w))
			for n := 0; kills.Load() < int64(tdtest.Effort(100, 1000)) && !t.Failed(); n++ {
				tag := fmt.Sprintf("w%dn%d", w, n)
				var killed bool
				switch kind := killer.random.IntN(10); {
				case kind == 0:
					killed, tag = killer.run(t, shell, "rebuild-state"), ""
				case kind <= 2:
					killed = killer.run(t, shell.Stdin(backlog(tag, parts)), "import", "-")
				default:
					killed = killer.run(t, shell, "update", a, b, "--comment", tag, "--description", strings.Repeat(tag+" ", 500))
				}
				if killed {
					kills.Add(1)
				} else if tag != "" {
					acknowledged[w][tag] = true
				}
			}
		})
	}
	all.Wait()

	repo.TD("log", a, "No lock is stuck")
	mustBeSound(t, repo)
	found := map[string]int{}
	for _, text := range repo.TD("show", a, b, "--json").Get("#.comments.#.text|@flatten").Array() {
		found[text.Str]++
	}
	for _, title := range repo.TD("list", "-n", "0", "--json").Get(`#(title%"w*")#.title`).Array() {
		found[title.Str]++
	}
	for tag, n := range found {
		if n != parts {
			t.Errorf("write %s has %d parts of %d", tag, n, parts)
		}
	}
	total := 0
	for _, tags := range acknowledged {
		for tag := range tags {
			if total++; found[tag] == 0 {
				t.Errorf("write %s was acknowledged, and is lost", tag)
			}
		}
	}
	if t.Logf("%d kills, %d writes acknowledged, %d more done but killed", kills.Load(), total, len(found)-total); total == 0 {
		t.Error("no write lived to be checked")
	}
}

func TestKilledLandingsAreFinishedByTheNext(t *testing.T) {
	t.Parallel()
	repo, id := readyToLand(t)
	restore := checkpoint(t, repo)
	killer := assassin{random: tdtest.Random(t, 0)}
	for kills := 0; kills < tdtest.Effort(8, 200); {
		restore()
		killed := killer.run(t, repo, "land", id)
		if mustFinishLanding(t, repo, id, !killed); killed {
			kills++
		}
	}
}

// readyToLand has an approved issue that needs a merge and a check, and a user's
// unsaved work in the checkout that it will land in.
func readyToLand(t *testing.T) (repo tdtest.Shell, id string) {
	repo = tdtest.NewRepo(t)
	repo.Commit("edited", "old")
	repo.TD("config", "set", "land.check", "test -f added")
	id = repo.Create("Lands")
	work := repo.In(repo.TD("workspace", "new", "work", "--issue", id, "--json").Get("path").Str).With("TD_SESSION_ID=implementer")
	work.TD("start", id)
	work.Commit("edited", "new")
	work.Commit("added", "new")
	work.TD("review", id)
	repo.With("TD_SESSION_ID=reviewer").TD("approve", id)
	work.Commit("unapproved", "later")
	repo.Commit("draft", "saved")
	repo.Write("draft", "unsaved")
	return repo, id
}

func mustFinishLanding(t *testing.T, repo tdtest.Shell, id string, acknowledged bool) {
	t.Helper()
	landed := func() bool { return repo.TD("show", id, "--json").Get("landing").Str == "landed" }
	merged := repo.Run("git", "cat-file", "-e", "main:added").Status == 0
	if recorded := landed(); recorded && !merged || acknowledged && !recorded {
		t.Fatalf("acknowledged: %t, recorded: %t, merged: %t", acknowledged, recorded, merged)
	}
	repo.TD("land", id)
	const look = `git log --merges --oneline | grep -c .; git worktree list | grep -c .; git status --porcelain; ls; cat added edited draft`
	const want = "1\n2\n M draft\nadded\ndraft\nedited\nnewnewunsaved"
	if got := repo.Run("sh", "-c", look); got.Stdout != want || !landed() {
		t.Fatalf("after the next landing, want it recorded and\n%s\ngot %v", want, got)
	}
	mustBeSound(t, repo)
}
