//go:build unix

// Package run_test has td run drain backlogs with agents that are shell scripts.
package run_test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/tdtest"
)

func TestMain(m *testing.M) {
	// Many of these tests spend their time waiting for a limit to pass, so more can run than there are processors.
	_ = flag.Set("test.parallel", strconv.Itoa(max(4, runtime.GOMAXPROCS(0))))
	tdtest.Main(m)
}

// The scripts can use these functions. Each start leaves its prompt in $OUT, and a line in $OUT/worker or
// $OUT/reviewer. $N counts the starts of that role for the issue, from 1.
const prelude = `echo $TD_ISSUE >> $OUT/$TD_ROLE; N=$(grep -c $TD_ISSUE $OUT/$TD_ROLE); cat > $OUT/$TD_ROLE-$TD_ISSUE-$N
work() { echo "try $N" >> $TD_ISSUE.txt; }
approve() { td approve; }
await() { while ! test -e $OUT/$1; do sleep 0.05; done; }
hang() { echo $$ > $OUT/pid.tmp$$; mv $OUT/pid.tmp$$ $OUT/pid-$TD_ISSUE; exec sleep 600; }
done_for() { echo '{"type":"result","subtype":"success","total_cost_usd":'$1',"usage":{"input_tokens":100,"output_tokens":7}}'; }
`

// project is a repository, and a directory outside it in which scripts leave their traces.
type project struct {
	tdtest.Shell
	t   *testing.T
	out string
}

func newProject(t *testing.T) project {
	t.Parallel()
	out := t.TempDir()
	repo := tdtest.NewRepo(t)
	path := strings.TrimSpace(repo.Must("sh", "-c", "echo $PATH").Stdout)
	return project{repo.With("OUT="+out, "TMPDIR="+out, "PATH="+out+":"+path), t, out}
}

// agents is the command line of a run with these two scripts.
func agents(worker, reviewer string, flags ...string) []string {
	args := []string{"run", "--json", "--agent-command", prelude + worker, "--reviewer-command", prelude + reviewer}
	if reviewer == "" {
		args = append(args[:4], "--reviewer", "none")
	}
	return append(args, flags...)
}

// install puts a script on the PATH under an agent's name.
func (p project) install(name, script string) {
	p.t.Helper()
	p.writeProgram(filepath.Join(p.out, name), prelude+script)
}

// hook makes a script one of the repository's git hooks.
func (p project) hook(name, script string) {
	p.t.Helper()
	p.writeProgram(".git/hooks/"+name, script)
}

func (p project) writeProgram(file, script string) {
	p.t.Helper()
	// A file that this process writes could be open in a child of another test, and then could not be run.
	p.Stdin("#!/bin/sh\n"+script+"\n").Must("sh", "-c", `mkdir -p "${0%/*}" && cat > "$0" && chmod +x "$0"`, file)
}

// want is what a run is to end with. A list that is left out is to be empty.
type want struct {
	status                           int
	reason                           string
	landed, waiting, blocked, cutOff []string
}

func (p project) expect(result tdtest.Result, w want) {
	p.t.Helper()
	ok := result.Status == w.status && result.Get("stop_reason").String() == w.reason
	lists := map[string][]string{"landed": w.landed, "waiting": w.waiting, "blocked": w.blocked, "cut_off": w.cutOff}
	for field, ids := range lists {
		var got []string
		for _, id := range result.Get(field).Array() {
			got = append(got, id.String())
		}
		ok = ok && result.Get(field).IsArray() && sameSet(got, ids)
	}
	if !ok {
		p.t.Fatalf("want %+v, got %s", w, result)
	}
}

func sameSet(a, b []string) bool {
	return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}

func ids(ids ...string) []string { return ids }

func (p project) read(name string) string {
	content, _ := os.ReadFile(filepath.Join(p.out, name))
	return string(content)
}

func (p project) touch(name string) {
	if err := os.WriteFile(filepath.Join(p.out, name), nil, 0o644); err != nil {
		p.t.Fatal(err)
	}
}

func (p project) prompt(role, id string, n int) string {
	return p.read(fmt.Sprintf("%s-%s-%d", role, id, n))
}

func (p project) started(role, id string, times int) {
	p.t.Helper()
	if got := strings.Count(p.read(role), id); got != times {
		p.t.Errorf("%s got %d %ss, want %d", id, got, role, times)
	}
}

func (p project) has(text string, parts ...string) {
	p.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			p.t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func (p project) lacks(text, part string) {
	p.t.Helper()
	if strings.Contains(text, part) {
		p.t.Errorf("%q is in:\n%s", part, text)
	}
}

func (p project) status(id string) string { return p.TD("show", id, "--json").Get("status").String() }

func (p project) isIn(id, status string) {
	p.t.Helper()
	if got := p.status(id); got != status {
		p.t.Errorf("%s is %s, want %s", id, got, status)
	}
}

// outcomes joins those of an issue's attempts.
func (p project) outcomes(id string) string {
	var outcomes []string
	for _, outcome := range p.TD("run", "log", id, "--json").Get("#.outcome").Array() {
		outcomes = append(outcomes, outcome.String())
	}
	return strings.Join(outcomes, " ")
}

func (p project) workspace(id string) tdtest.Shell {
	return p.In(strings.TrimSpace(p.TD("workspace", "path", id).Stdout))
}

// leftNothing checks that main is the only branch and the only worktree, and that no session is left.
func (p project) leftNothing() {
	p.t.Helper()
	if branches := p.Git("branch", "--format=%(refname:short)"); branches != "main" {
		p.t.Errorf("branches are left: %s", branches)
	}
	if worktrees := p.Git("worktree", "list"); strings.Contains(worktrees, "\n") {
		p.t.Errorf("worktrees are left: %s", worktrees)
	}
	p.lacks(p.TD("session", "list", "--json").Stdout, "run-")
}

func (p project) until(what string, holds func() bool) {
	p.t.Helper()
	for deadline := time.Now().Add(3 * time.Minute); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// pid waits for a script to write a process id to a file.
func (p project) pid(name string) (pid int) {
	p.t.Helper()
	p.until(name, func() bool {
		pid, _ = strconv.Atoi(strings.TrimSpace(p.read(name)))
		return pid > 0
	})
	return pid
}

func (p project) isRunning(pid int) bool {
	if syscall.Kill(pid, 0) != nil {
		return false
	}
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return !strings.Contains(string(stat), ") Z ")
}

func (p project) isGone(pid int) {
	p.t.Helper()
	if p.isRunning(pid) {
		p.t.Errorf("process %d still runs", pid)
	}
}

// background is a run that goes on while the test does.
type background struct {
	p              project
	cmd            *exec.Cmd
	stdout, stderr string
}

func (p project) start(args ...string) background {
	p.t.Helper()
	create := func() *os.File {
		file, err := os.CreateTemp(p.out, "stream")
		if err != nil {
			p.t.Fatal(err)
		}
		p.t.Cleanup(func() { _ = file.Close() })
		return file
	}
	cmd, stdout, stderr := p.Command("td", args...), create(), create()
	cmd.Stdout, cmd.Stderr = stdout, stderr
	if err := cmd.Start(); err != nil {
		p.t.Fatal(err)
	}
	p.t.Cleanup(func() {
		if cmd.ProcessState == nil {
			_ = cmd.Process.Signal(syscall.SIGTERM)
			_ = cmd.Process.Signal(syscall.SIGCONT) // The test may have failed while it had the run stopped.
			_ = cmd.Wait()
		}
	})
	return background{p, cmd, filepath.Base(stdout.Name()), filepath.Base(stderr.Name())}
}

func (b background) says(text string) {
	b.p.t.Helper()
	b.p.until("the run to say "+text, func() bool { return strings.Contains(b.p.read(b.stderr), text) })
}

func (b background) signal(signal syscall.Signal) {
	if err := b.cmd.Process.Signal(signal); err != nil {
		b.p.t.Fatal(err)
	}
}

func (b background) wait() tdtest.Result {
	_ = b.cmd.Wait() // The status is in the result.
	return tdtest.Result{Stdout: b.p.read(b.stdout), Stderr: b.p.read(b.stderr), Status: b.cmd.ProcessState.ExitCode()}
}

func (b background) kill() {
	b.signal(syscall.SIGKILL)
	b.wait()
}
