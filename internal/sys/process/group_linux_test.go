package process_test

import (
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/sys/process"
	"github.com/tandem/tandem/internal/sys/proctable"
)

// runaway starts a process that does all it can to get away: it has a session of its own, no environment and no
// parent, ignores SIGTERM and holds the output open. Its id is then in the file "pid".
const runaway = `(setsid env -i sh -c 'trap "" TERM; echo $$ >pid; exec sleep 600' &)
until [ -s pid ]; do sleep 0.02; done; `

func cleanEnv() []string { return []string{"PATH=" + os.Getenv("PATH")} }

func newGroup(t *testing.T, dir string) *process.Group {
	t.Helper()
	group := process.NewGroup(dir)
	t.Cleanup(func() { must(t, group.Close()) })
	return group
}

func startScript(t *testing.T, group *process.Group, dir, script string) *process.Child {
	t.Helper()
	child, err := group.Start(process.Spec{Script: script, Dir: dir, Env: cleanEnv()})
	must(t, err)
	return child
}

// pidIn waits for a script to write its file "pid".
func pidIn(t *testing.T, dir string) int {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		written, _ := os.ReadFile(filepath.Join(dir, "pid"))
		if pid, err := strconv.Atoi(strings.TrimSpace(string(written))); err == nil {
			return pid
		}
	}
	t.Fatal("no process wrote its id")
	return 0
}

func expectRunning(t *testing.T, what string, pid int, want bool) {
	t.Helper()
	if _, running := proctable.Inspect(pid); running != want {
		t.Errorf("%s: running is %v, want %v", what, running, want)
	}
}

func TestAChildHasItsInputItsStreamsAndItsStatus(t *testing.T) {
	t.Parallel()
	var stdout, stderr strings.Builder
	input := strings.Repeat("long\n", 100_000)
	child, err := newGroup(t, t.TempDir()).Start(process.Spec{
		Args: []string{"sh", "-c", "cat; echo $A >&2; exit 3"}, Env: append(cleanEnv(), "A=err"),
		Input: input, Stdout: &stdout, Stderr: &stderr,
	})
	must(t, err)
	must(t, child.Err())
	if child.Status() != 3 || stdout.String() != input || stderr.String() != "err\n" {
		t.Errorf("status %d, %d bytes on stdout, %q on stderr", child.Status(), stdout.Len(), stderr.String())
	}
}

func TestAChildThatCannotStartSaysWhy(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "text"), nil, 0o600))
	for want, spec := range map[string]process.Spec{
		"missing is not on the PATH": {Args: []string{"missing"}, Env: cleanEnv()},
		"permission denied":          {Args: []string{filepath.Join(dir, "text")}},
		"gone: no such file":         {Script: "true", Dir: filepath.Join(dir, "gone")},
	} {
		if _, err := newGroup(t, dir).Start(spec); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestWhatAChildLeavesRunningEndsWithIt(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	child := startScript(t, newGroup(t, dir), dir, runaway)
	must(t, child.Err())
	expectRunning(t, "the runaway", pidIn(t, dir), false)
	if child.Status() != 0 {
		t.Errorf("status %d", child.Status())
	}
}

func TestEndingAChildAsksFirstAndSparesItsNeighbours(t *testing.T) {
	t.Parallel()
	dir, otherDir := t.TempDir(), t.TempDir()
	group := newGroup(t, dir)
	child := startScript(t, group, dir, "trap 'exit 9' TERM; "+runaway+"sleep 600 & wait")
	startScript(t, group, otherDir, runaway)
	sibling := startScript(t, group, dir, "exec sleep 600")
	stranger := exec.CommandContext(t.Context(), "sleep", "600")
	must(t, stranger.Start())
	pid := pidIn(t, dir)

	if session, _ := proctable.Inspect(child.PID()); session.Leader != child.PID() {
		t.Errorf("the child is in the session of %d, where Ctrl-C would reach it", session.Leader)
	}
	child.End()
	if child.Status() != 9 {
		t.Errorf("status %d, so it did not hear SIGTERM", child.Status())
	}
	expectRunning(t, "the runaway", pid, false)
	expectRunning(t, "the sibling", sibling.PID(), true)

	must(t, group.Close())
	expectRunning(t, "the sibling, after Close", sibling.PID(), false)
	expectRunning(t, "the stranger", stranger.Process.Pid, true)
	if _, err := group.Start(process.Spec{Script: "true"}); err == nil {
		t.Error("a child started after Close")
	}
}

func TestAChildEndsWhenItsKeeperIsKilled(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	child := startScript(t, newGroup(t, dir), dir, `(setsid sh -c 'echo $$ >pid; exec sleep 600' &); exec sleep 600`)
	pid := pidIn(t, dir)
	command, _ := proctable.Inspect(child.PID())
	must(t, syscall.Kill(command.Parent, syscall.SIGKILL))
	must(t, child.Err())
	expectRunning(t, "the command", child.PID(), false)
	expectRunning(t, "its orphan", pid, false)
}

func TestWhatAnAdoptedScriptLeavesStaysUntilTheEnd(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	ctx, end := newGroup(t, dir).Adopt(t.Context())
	var output strings.Builder
	err := process.RunScript(ctx, runaway+"echo ready; exit 4", dir, cleanEnv(), &output)
	if err == nil || err.Error() != "exit status 4" || output.String() != "ready\n" {
		t.Errorf("got %v and %q", err, output.String())
	}
	expectRunning(t, "before the end", pidIn(t, dir), true)
	end()
	expectRunning(t, "after the end", pidIn(t, dir), false)
}

func TestCancellingAnAdoptedScriptEndsItsTree(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	ctx, cancel := context.WithCancel(t.Context())
	ctx, _ = newGroup(t, dir).Adopt(ctx)
	returned := make(chan error)
	go func() { returned <- process.RunScript(ctx, runaway+"sleep 600", dir, cleanEnv(), io.Discard) }()
	pid := pidIn(t, dir)
	cancel()
	if <-returned == nil {
		t.Error("a cancelled script passed")
	}
	expectRunning(t, "the runaway", pid, false)
}

func TestWhatAShieldedHelperLeavesEndsWithTheGroup(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	group := newGroup(t, dir)
	ctx, _ := group.Adopt(t.Context())
	helper := exec.Command("sh", "-c", "sleep 600 & echo $! >pid")
	helper.Dir = dir
	process.Shield(ctx, helper)
	must(t, helper.Run())
	must(t, group.Close())
	expectRunning(t, "what it left", pidIn(t, dir), false)
}

// With no group there is no keeper, as on macOS.
func TestAContainedScriptIsFollowedByItsSessionAndItsMark(t *testing.T) {
	t.Parallel()
	for _, disguise := range []string{"setsid", "env -i"} {
		dir := t.TempDir()
		script := strings.Replace(runaway, "setsid env -i", disguise, 1)
		spec := process.Spec{Script: script, Dir: dir, Env: cleanEnv(), Stdout: io.Discard}
		must(t, process.RunContained(t.Context(), dir, spec))
		expectRunning(t, disguise, pidIn(t, dir), false)
	}
}

func TestOrphansEndOnlyOnceTheirOwnerIsDead(t *testing.T) {
	if dir := os.Getenv("OWN_A_GROUP_IN"); dir != "" {
		<-startScript(t, process.NewGroup(dir), dir, runaway+"sleep 600").Done()
		return
	}
	t.Parallel()
	dir := t.TempDir()
	owner := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	owner.Env = append(cleanEnv(), "OWN_A_GROUP_IN="+dir)
	must(t, owner.Start())
	pid := pidIn(t, dir)
	expectOrphans := func(when, dir string, want bool) {
		t.Helper()
		found, err := process.EndOrphans(dir)
		must(t, err)
		if found > 0 != want {
			t.Errorf("%s: found %d orphans", when, found)
		}
		expectRunning(t, when, pid, !want)
	}

	expectOrphans("while the owner lives", dir, false)
	must(t, owner.Process.Kill())
	_ = owner.Wait()
	expectOrphans("for another project", t.TempDir(), false)
	expectOrphans("once it is dead", dir, true)
}
