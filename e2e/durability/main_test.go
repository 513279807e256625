//go:build unix

// Package durability puts td under fire: races, crashes, damage and floods.
//
// go test runs a quick form of each test, from a fixed seed. With TDTEST_STRESS
// set, as by make stress, they run at length. TDTEST_SEED picks another seed.
package durability

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/tandem/tandem/coord"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/internal/tdtest"
)

func TestMain(m *testing.M) { tdtest.Main(m) }

// sample picks a few of the numbers below n, or under stress all of them.
func sample(t *testing.T, n, few int) []int {
	picked := tdtest.Random(t, 0).Perm(n)[:tdtest.Effort(min(few, n), n)]
	slices.Sort(picked)
	return picked
}

func pick[T any](r *rand.Rand, choices []T) T { return choices[r.IntN(len(choices))] }

func storeOf(repo tdtest.Shell) *store.Store {
	return store.New(store.Options{Dir: repo.Path(store.DirName), Backup: repo.Path(".git/tandem")})
}

// mustBeSound checks every line of the log, and that the index equals a replay.
func mustBeSound(t *testing.T, repo tdtest.Shell) {
	t.Helper()
	check(t, storeOf(repo).Verify(t.Context()))
}

// open is for sweeps too long for a process a step. It runs the code that td does.
func open(t *testing.T, repo tdtest.Shell, opts coord.Options) *coord.Project {
	t.Helper()
	opts.Dir, opts.Env = repo.Dir, append(repo.Command("td").Env, opts.Env...)
	project, err := coord.Open(opts)
	check(t, err)
	return project
}

// checkpoint copies the repository and its worktrees, and returns what puts them back.
func checkpoint(t *testing.T, repo tdtest.Shell) (restore func()) {
	t.Helper()
	root := repo.In(filepath.Dir(repo.Dir)).With("SAVED=" + filepath.Join(t.TempDir(), "saved"))
	root.Must("sh", "-ec", `rm -f repo/.git/hooks/*.sample; cp -a . "$SAVED"`)
	return func() { root.Must("sh", "-ec", `rm -rf ./*; cp -a "$SAVED"/. .`) }
}

var differsByRun = regexp.MustCompile(`\d{4}-\d\d-\d\dT[\d:.]+Z|\b(td|ev)-[0-9a-f]{6}|"age_seconds":\d+`)

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return data
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
