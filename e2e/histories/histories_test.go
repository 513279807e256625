//go:build unix

// Package histories draws random histories of agents' work in real git, lands
// them with td, and checks the base against the diffs that were approved.
//
// Every other history lands by pushing to a remote that a colleague pushes to as well.
//
// go test runs a few from a fixed seed. With TDTEST_STRESS set, as by make stress,
// it runs 2,000. TDTEST_SEED picks another seed.
package histories

import (
	"flag"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"os"
	"strconv"
	"sync/atomic"
	"testing"

	"github.com/tandem/tandem/internal/tdtest"
)

var (
	binary = flag.String("td", "td", "the td to test, if not the one built from this checkout")
	count  = flag.Int("histories", 0, "how many histories to draw")
)

func TestMain(m *testing.M) { tdtest.Main(m) }

func historyCount() int {
	switch {
	case *count > 0:
		return *count
	case os.Getenv("TDTEST_STRESS") != "":
		return 2000
	default:
		return 16
	}
}

func TestWhatLandsIsWhatWasApproved(t *testing.T) {
	seed := fnv.New64a()
	seed.Write([]byte(os.Getenv("TDTEST_SEED")))
	var drawn, sound, landed atomic.Int64
	t.Cleanup(func() {
		t.Logf("%d histories, %d with nothing wrong in them; %d issues landed", drawn.Load(), sound.Load(), landed.Load())
	})
	for n := range historyCount() {
		t.Run(strconv.Itoa(n), func(t *testing.T) {
			t.Parallel()
			h := newHistory(t, rand.New(rand.NewPCG(seed.Sum64(), uint64(n))), n%2 == 1)
			h.play()
			h.finish()
			drawn.Add(1)
			landed.Add(int64(len(h.issuesIn(isLanded))))
			if h.wrong == "" {
				sound.Add(1)
				h.checkAllLanded()
			}
		})
	}
}

// history is one repository, and what the test did in it.
type history struct {
	t      *testing.T
	random *rand.Rand
	// main is the main worktree, where a person commits, reviews and lands.
	main tdtest.Shell
	// shared is the repository whose main branch work lands on. It is main, unless there is a colleague.
	shared    tdtest.Shell
	colleague *colleague
	issues    []*issue
	// Every file has one line, and no line is written twice. Only a branch with a
	// file's latest line may change the file, so no two issues really conflict.
	lines    int
	latest   map[string]string
	previous map[string]string
	// careless histories may do what stops work from landing. wrong is the first such deed.
	careless bool
	wrong    string
}

type status int

const (
	working status = iota
	inReview
	isApproved
	isLanded
	abandoned
)

type issue struct {
	id, branch string
	shell      tdtest.Shell
	status     status
	// lastFile is the file of the branch's last commit, if that is the issue's own.
	lastFile string
	// moved says that the branch has moved since it was submitted.
	moved bool
	// followed says that another issue has taken over its workspace.
	followed bool
	// rebasedInReview says that its branch has copies of the commits that are to land.
	rebasedInReview bool
	// below are the issues whose commits it has taken.
	below    []*issue
	approved approvedDiff
}

func newHistory(t *testing.T, random *rand.Rand, push bool) *history {
	h := &history{
		t: t, random: random, main: tdtest.New(t).With("CODEX_THREAD_ID=reviewer"),
		latest: map[string]string{}, previous: map[string]string{}, careless: random.IntN(2) == 0,
	}
	h.main.Git("init", "-q")
	h.commitOnBase()
	h.td(h.main, "init")
	h.shared = h.main
	if push {
		h.shareWithColleague()
	}
	return h
}

func (h *history) td(shell tdtest.Shell, args ...string) tdtest.Result {
	h.t.Helper()
	h.t.Log("td", args)
	return shell.Must(*binary, args...)
}

// try runs a td command that may be refused, and returns its JSON.
func (h *history) try(args ...string) tdtest.Result {
	h.t.Helper()
	result := h.main.Run(*binary, append(args, "--json")...)
	h.t.Log("td", args, result.Get("error.message"), result.Get("#.error.message"))
	return result
}

func (h *history) newLine() string {
	h.lines++
	return fmt.Sprint("line", h.lines)
}

func (h *history) issuesIn(wanted status) []*issue {
	return h.issuesWhere(func(i *issue) bool { return i.status == wanted })
}

func (h *history) issuesWhere(keep func(*issue) bool) []*issue {
	var kept []*issue
	for _, i := range h.issues {
		if keep(i) {
			kept = append(kept, i)
		}
	}
	return kept
}

// pick returns one of the issues that keep accepts, or nil.
func (h *history) pick(keep func(*issue) bool) *issue {
	kept := h.issuesWhere(keep)
	if len(kept) == 0 {
		return nil
	}
	return kept[h.random.IntN(len(kept))]
}

// buildsOn reports whether an issue has taken another's commits, even through a third.
func (i *issue) buildsOn(other *issue) bool {
	seen := map[*issue]bool{}
	pending := append([]*issue{}, i.below...)
	for len(pending) > 0 {
		next := pending[0]
		pending = pending[1:]
		if !seen[next] {
			seen[next] = true
			pending = append(pending, next.below...)
		}
	}
	return seen[other]
}
