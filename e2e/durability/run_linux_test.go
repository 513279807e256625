package durability

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/sys/proctable"
	"github.com/tandem/tandem/internal/tdtest"
)

// The worker leaves behind a process with no parent, no environment and a session of its own. Half of the workers
// commit for themselves. Both agents pause, so that there is something to kill.
const (
	hardyWorker = `(setsid env -i sleep 900 &)
echo "$TD_ISSUE" >"$TD_ISSUE.txt"
sleep 0.2
case $TD_ISSUE in *[0-7]) git add -A && git commit -qm "Write $TD_ISSUE" ;; esac
true`
	hardyReviewer = `sleep 0.2; test "$(cat "$TD_ISSUE.txt")" = "$TD_ISSUE" && td approve "$TD_ISSUE"`
)

func TestKilledRunsLandEveryIssueOnce(t *testing.T) {
	t.Parallel()
	issues := tdtest.Effort(8, 200)
	repo := tdtest.NewRepo(t)
	repo.TD("config", "set", "review.policy", "strict")
	repo.TD("config", "set", "land.check", "(sleep 900 &); ! grep -qs broken td-*.txt")
	repo.Stdin(backlog("Job", issues)).TD("import", "-")
	t.Cleanup(func() { killAll(processesUnder(repo)) })

	// Two runs share the backlog. Each is started again until it ends by itself.
	var both sync.WaitGroup
	saboteurs := []*saboteur{{repo: repo, random: tdtest.Random(t, 0)}, {repo: repo, random: tdtest.Random(t, 1)}}
	for _, s := range saboteurs {
		both.Go(func() {
			for s.runOnce(t) && !t.Failed() {
				s.runsKilled++
			}
		})
	}
	both.Wait()
	// One of them may have ended just before the other was killed.
	repo.TD(runArguments()...)

	runs, agents := saboteurs[0].runsKilled+saboteurs[1].runsKilled, saboteurs[0].agentsKilled+saboteurs[1].agentsKilled
	t.Logf("%d runs and %d agents were killed", runs, agents)
	if runs == 0 || agents < tdtest.Effort(0, 1) {
		t.Error("too little was killed for the test to mean anything")
	}
	mustHaveLandedOnce(t, repo, issues)
	mustHaveLeftNothing(t, repo)
	mustBeSound(t, repo)
}

// runArguments allow so many attempts that no issue is set aside for having been killed.
func runArguments() []string {
	return []string{
		"run", "-j", "3", "--attempts", "100", "--rounds", "100",
		"--agent-command", hardyWorker, "--reviewer-command", hardyReviewer,
	}
}

// A saboteur kills a run and its agents. It goes by the run's events, so it is as harsh on any machine.
type saboteur struct {
	repo                     tdtest.Shell
	random                   *rand.Rand
	runsKilled, agentsKilled int
}

// runOnce starts a run, and kills it unless it ends first.
func (s *saboteur) runOnce(t *testing.T) (killed bool) {
	cmd := s.repo.Command("td", runArguments()...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	output, err := cmd.StdoutPipe()
	cmd.Stderr = cmd.Stdout
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Error(err)
		return false
	}

	// The first lines come before any work. A third of the runs are spared until they have landed something, or on a
	// slow machine none would live that long.
	linesLeft, spared := 4+s.random.IntN(tdtest.Effort(12, 40)), s.runsKilled%3 == 2
	var printed []string
	for lines := bufio.NewScanner(output); linesLeft > 0 && lines.Scan(); {
		printed = append(printed, lines.Text())
		spared = spared && !strings.Contains(lines.Text(), " landed ")
		if !spared {
			linesLeft--
		}
		startsAnAgent := strings.Contains(lines.Text(), " started ") || strings.Contains(lines.Text(), " reviewing ")
		if startsAnAgent && s.random.IntN(3) == 0 {
			s.killAnAgent(cmd.Process.Pid)
		}
	}
	time.Sleep(time.Duration(s.random.Int64N(int64(100 * time.Millisecond))))
	if linesLeft == 0 {
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
	}
	err = cmd.Wait()
	if err != nil && cmd.ProcessState.Exited() {
		t.Errorf("td run: %v\n%s", err, strings.Join(printed, "\n"))
	}
	return !cmd.ProcessState.Exited()
}

// killAnAgent kills the shell of one of a run's workers or reviewers, if one appears soon.
func (s *saboteur) killAnAgent(run int) {
	isOther := func(p proctable.Process) bool {
		keeper, _ := proctable.Inspect(p.Parent)
		return keeper.Parent != run || p.Name != "sh" || proctable.Environ(p.PID).Get("TD_ROLE") == ""
	}
	for range 30 {
		agents := slices.DeleteFunc(processesUnder(s.repo), isOther)
		if len(agents) > 0 {
			killAll([]proctable.Process{pick(s.random, agents)})
			s.agentsKilled++
			return
		}
		time.Sleep(30 * time.Millisecond)
	}
}

// processesUnder finds the processes that work in the test's own directory, which only it can have started.
func processesUnder(repo tdtest.Shell) []proctable.Process {
	root := filepath.Dir(repo.Dir) + "/"
	return slices.DeleteFunc(proctable.All(), func(p proctable.Process) bool {
		return !strings.HasPrefix(proctable.Directory(p.PID), root)
	})
}

func killAll(processes []proctable.Process) {
	for _, p := range processes {
		_ = syscall.Kill(p.PID, syscall.SIGKILL) // It may have just exited.
	}
}

func mustHaveLandedOnce(t *testing.T, repo tdtest.Shell, issues int) {
	t.Helper()
	var ids []string
	for _, id := range repo.TD("list", "--all", "-n", "0", "--json").Get("#.id").Array() {
		ids = append(ids, id.Str)
	}
	if len(ids) != issues {
		t.Fatalf("there are %d issues, want %d", len(ids), issues)
	}
	written := repo.Git("log", "main", "--full-history", "--no-merges", "--format=", "--name-only")
	for _, issue := range repo.TD(slices.Concat([]string{"show", "--json"}, ids)...).Get("@this").Array() {
		id := issue.Get("id").Str
		approvals := issue.Get(`review_history.#(decision=="approved")#`).Array()
		got := fmt.Sprintf("%s, %d commit, %d approval", issue.Get("landing"), strings.Count(written, id), len(approvals))
		if want := "landed, 1 commit, 1 approval"; got != want {
			t.Errorf("%s: %s; want %s\n%s", id, got, want, issue.Raw)
			continue
		}
		reviewer := approvals[0].Get("reviewer_session").Str
		isAnother := reviewer != "" && reviewer != issue.Get("implementer_session").Str
		if !isAnother || approvals[0].Get("independence").Str != "independent" {
			t.Errorf("%s was not approved by someone else: %s", id, issue.Raw)
		}
		if content := string(read(t, repo.Path(id+".txt"))); content != id+"\n" {
			t.Errorf("%s landed as %q", id, content)
		}
	}
}

func mustHaveLeftNothing(t *testing.T, repo tdtest.Shell) {
	t.Helper()
	for _, p := range processesUnder(repo) {
		t.Errorf("a process is left: %q in %s", proctable.Arguments(p.PID), proctable.Directory(p.PID))
	}
	const look = `git for-each-ref --format='%(refname)'; git worktree list | sed 1d; git status --porcelain
ls -A .git/worktrees 2>/dev/null; find .git -name '*.lock' ! -path '.git/tandem/*' ! -name 'td-*'; find .git -name 'td-port-*'
td locks --json`
	if got := repo.Must("sh", "-c", look).Stdout; got != "refs/heads/main\n[]\n" {
		t.Errorf("the repository has more than its branch main:\n%s", got)
	}
	checkouts, err := filepath.Glob(repo.Dir + "?*")
	check(t, err)
	for _, dir := range checkouts {
		if inside, _ := os.ReadDir(dir); len(inside) > 0 {
			t.Errorf("%s is left, with %v", dir, inside)
		}
	}
}
