//go:build linux && amd64

package durability

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/tandem/tandem/internal/tdtest"
)

// A scenario prepares a repository that has two issues, and returns the command
// to be tripped up.
type scenario func(repo tdtest.Shell, a, b string) []string

func scenarios() map[string]scenario {
	start := func(_ tdtest.Shell, a, b string) []string { return []string{"start", a, b} }
	after := func(script string) scenario {
		return func(repo tdtest.Shell, a, b string) []string {
			repo.Must("sh", "-ec", script)
			return start(repo, a, b)
		}
	}
	return map[string]scenario{
		"start":                      start,
		"after a torn line":          after(`printf '{"v":1,"seq' >>.todos/log.jsonl`),
		"with no index":              after(`rm -r .todos/index`),
		"after git clean":            after(`git clean -fdxq`),
		"in a copy":                  after(`cp -p .todos/log.jsonl copy; mv copy .todos/log.jsonl`),
		"after an old log came back": after(`head -n 1 .todos/log.jsonl >old; mv old .todos/log.jsonl`),
		"after the log was emptied":  after(`: >.todos/log.jsonl`),
		"with a shared log":          after(`ln .todos/log.jsonl ../elsewhere`),
		"rebuild-state":              func(tdtest.Shell, string, string) []string { return []string{"rebuild-state"} },
		"approve": func(repo tdtest.Shell, a, b string) []string {
			repo.With("TD_SESSION_ID=implementer").TD("review", a, b)
			return []string{"approve", a, b}
		},
		"rewriting the index": func(_ tdtest.Shell, a, b string) []string {
			return []string{"update", a, b, "--description", strings.Repeat("long ", 5000)}
		},
		"import": func(repo tdtest.Shell, _, _ string) []string {
			repo.Write("../backlog.jsonl", backlog("imported", 3))
			return []string{"import", "../backlog.jsonl"}
		},
	}
}

// A mishap decides the fate of each step from some step on, which is number 0.
type mishap func(n int, s step) fate

func mishaps() map[string]mishap {
	return map[string]mishap{
		"killed":              func(int, step) fate { return fate{kill: true} },
		"killed in mid-write": func(n int, _ step) fate { return fate{short: n == 0, kill: n > 0} },
		"one failure": func(n int, _ step) fate {
			if n > 0 {
				return fate{}
			}
			return fate{errno: syscall.EIO}
		},
		"the disk fills": func(n int, s step) fate {
			if n == 0 && s.call == "write" || slices.Contains([]string{"lock", "truncate", "remove"}, s.call) {
				return fate{short: true}
			}
			return fate{errno: syscall.ENOSPC}
		},
		"the disk dies": func(int, step) fate { return fate{errno: syscall.EIO} },
	}
}

// Whatever goes wrong at whichever step, a command that reported success did
// everything, any other did everything or nothing, and the next one works.
func TestFailureAtEveryStep(t *testing.T) {
	t.Parallel()
	for name, prepare := range scenarios() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			repo := tdtest.NewRepo(t).With("TD_SESSION_ID=worker")
			args := prepare(repo, repo.Create("A"), repo.Create("B"))
			restore := checkpoint(t, repo)
			before := contents(repo)
			restore()
			steps := stepsOf(t, repo, args...)
			after := contents(repo)

			few := 8
			if name == "start" {
				few = 1000 // every write takes this path, so all of it is always tried
			}
			for _, trial := range trialsOf(t, steps, few) {
				restore()
				result := trial.run(t, repo, args...)
				switch now := contents(repo); {
				case result.Status == 0 && now != after:
					t.Fatalf("%v: it reported success, but left\n%s\nwant\n%s", trial, now, after)
				case now != before && now != after:
					t.Fatalf("%v: it was half done:\n%s", trial, now)
				case result.Status > 0 && (result.Status != 1 || !strings.HasPrefix(result.Stderr, "ERROR") && !strings.Contains(result.Stderr, "\nERROR")):
					t.Fatalf("%v: it gave no proper error: %v", trial, result)
				}
				if retry := repo.Try(args...); retry.Status != 0 || contents(repo) != after {
					t.Fatalf("%v: trying again did not finish the job: %v", trial, retry)
				}
				mustBeSound(t, repo)
			}
		})
	}
}

func TestFailureAtEveryStepOfALanding(t *testing.T) {
	t.Parallel()
	repo, id := readyToLand(t)
	restore := checkpoint(t, repo)
	for _, trial := range trialsOf(t, stepsOf(t, repo, "land", id), 8) {
		restore()
		result := trial.run(t, repo, "land", id)
		t.Log(trial)
		mustFinishLanding(t, repo, id, result.Status == 0)
	}
}

// A crash cannot lose what is synced, and only a trace shows that it was.
func TestAWriteIsSyncedOnceUnderTheLock(t *testing.T) {
	t.Parallel()
	repo := tdtest.NewRepo(t)
	id := repo.Create("A")
	var got []step
	for _, s := range stepsOf(t, repo, "log", id, "Synced") {
		if s.call == "sync" || strings.HasSuffix(s.call, "lock") || filepath.Base(s.path) == "log.jsonl" {
			got = append(got, s)
		}
	}
	const lock, log = "repo/.git/tandem/lock", "repo/.todos/log.jsonl"
	if want := []step{{"lock", lock}, {"write", log}, {"sync", log}, {"unlock", lock}}; !slices.Equal(got, want) {
		t.Errorf("a write took the steps %v, want %v", got, want)
	}
	for _, s := range stepsOf(t, repo, "show", id) {
		if s.call == "sync" || s.call == "lock" || !strings.HasPrefix(s.path, "repo/.todos/run") {
			t.Errorf("a read took the step %v", s)
		}
	}
}

func TestNoWriteIsMadeWithoutTheLock(t *testing.T) {
	t.Parallel()
	repo := tdtest.NewRepo(t)
	result := traced(t, repo, []string{"create", "Unlocked"}, func(s step) fate {
		if s.call == "lock" {
			return fate{errno: syscall.ENOLCK}
		}
		return fate{}
	})
	if stored := repo.TD("list", "--json").Get("#").Int(); result.Status != 1 || stored != 0 {
		t.Errorf("%d issues were stored: %v", stored, result)
	}
}

// A trial is one mishap at one step.
type trial struct {
	name   string
	at     int
	step   step
	mishap mishap
}

func (t trial) String() string { return fmt.Sprintf("%s at step %d, %v", t.name, t.at, t.step) }

func trialsOf(t *testing.T, steps []step, few int) (picked []trial) {
	var all []trial
	for name, mishap := range mishaps() {
		for at, s := range steps {
			if name != "killed in mid-write" || s.call == "write" {
				all = append(all, trial{name, at, s, mishap})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b trial) int { return strings.Compare(a.name, b.name) })
	for _, i := range sample(t, len(all), few) {
		picked = append(picked, all[i])
	}
	t.Logf("%d steps, %d trials of %d", len(steps), len(picked), len(all))
	return picked
}

func (t trial) run(tb *testing.T, repo tdtest.Shell, args ...string) tdtest.Result {
	n := -t.at - 1
	return traced(tb, repo, args, func(s step) fate {
		if n++; n < 0 {
			return fate{}
		}
		if s.call == "unlock" { // which touches no disk
			return fate{kill: t.mishap(n, s).kill}
		}
		return t.mishap(n, s)
	})
}

func stepsOf(t *testing.T, repo tdtest.Shell, args ...string) (steps []step) {
	t.Helper()
	result := traced(t, repo, args, func(s step) fate {
		steps = append(steps, s)
		return fate{}
	})
	if result.Status != 0 {
		t.Fatalf("td %.100q: %v", args, result)
	}
	return steps
}

func traced(t *testing.T, repo tdtest.Shell, args []string, decide func(step) fate) tdtest.Result {
	t.Helper()
	var stdout, stderr strings.Builder
	cmd := repo.Command("td", args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	status, err := trace(cmd, filepath.Dir(repo.Dir), decide)
	check(t, err)
	return tdtest.Result{Stdout: stdout.String(), Stderr: stderr.String(), Status: status}
}

// contents is all that td shows of its issues, less what differs from run to run.
func contents(repo tdtest.Shell) string {
	args := []string{"show", "--json"}
	for _, id := range repo.TD("list", "--all", "--json").Get("#.id").Array() {
		args = append(args, id.Str)
	}
	var issues []string
	for _, issue := range repo.TD(args...).Get("@this").Array() {
		issues = append(issues, differsByRun.ReplaceAllString(issue.Raw, "…"))
	}
	slices.Sort(issues)
	return strings.Join(issues, "\n")
}
