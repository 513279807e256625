//go:build unix

package process_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/sys/lockfile"
	"github.com/tandem/tandem/internal/sys/process"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestRunScriptPassesOnBothStreamsAndTheStatus(t *testing.T) {
	tail := &process.Tail{Limit: 8}
	err := process.RunScript(t.Context(), "echo dropped; echo $A; echo err >&2; exit 3", "", []string{"A=out"}, tail)
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() != 3 {
		t.Errorf("got %v", err)
	}
	if tail.String() != "out\nerr\n" {
		t.Errorf("the output ends in %q", tail)
	}
}

func TestCancellingEndsWhatTheChildStarted(t *testing.T) {
	const script = "(echo started; exec sleep 120) & wait"
	for name, run := range map[string]func(context.Context, *os.File) error{
		"RunScript": func(ctx context.Context, output *os.File) error {
			return process.RunScript(ctx, script, "", nil, output)
		},
		"KillGroupOnCancel": func(ctx context.Context, output *os.File) error {
			cmd := exec.CommandContext(ctx, "sh", "-c", script)
			cmd.Stdout = output
			process.KillGroupOnCancel(cmd)
			return cmd.Run()
		},
	} {
		t.Run(name, func(t *testing.T) {
			reader, writer, err := os.Pipe()
			must(t, err)
			defer reader.Close()
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			go func() {
				_ = run(ctx, writer) // It fails, since it is cancelled.
				_ = writer.Close()
			}()
			must(t, reader.SetReadDeadline(time.Now().Add(time.Minute)))
			_, err = bufio.NewReader(reader).ReadString('\n')
			must(t, err)
			cancel()
			// The pipe ends only once the sleep, which has it open too, is gone.
			if _, err := io.ReadAll(reader); err != nil {
				t.Errorf("the grandchild is still running: %v", err)
			}
		})
	}
}

func TestStartDetachedLeavesOurProcessGroup(t *testing.T) {
	cmd := exec.Command("sh", "-c", "echo $$; exec cat")
	input, err := cmd.StdinPipe()
	must(t, err)
	// Closing its input ends cat.
	defer input.Close()
	output, err := cmd.StdoutPipe()
	must(t, err)
	must(t, process.StartDetached(cmd))
	var pid int
	_, err = fmt.Fscan(output, &pid)
	must(t, err)
	group, err := syscall.Getpgid(pid)
	must(t, err)
	if group != pid {
		t.Errorf("process %d is in the group %d", pid, group)
	}
}

func TestOutliveHoldsTheLockUntilTheChildEnds(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	file, err := os.Create(path)
	must(t, err)
	cmd := exec.Command("cat")
	input, err := cmd.StdinPipe()
	must(t, err)
	process.Outlive(cmd, file)
	must(t, cmd.Start())
	must(t, file.Close())
	if _, err := lockfile.TryTake(path); !errors.Is(err, lockfile.ErrHeld) {
		t.Errorf("while the child runs: %v", err)
	}
	must(t, input.Close())
	must(t, cmd.Wait())
	lock, err := lockfile.TryTake(path)
	must(t, err)
	must(t, lock.Release())
}

func TestRunInForegroundReturnsTheStatus(t *testing.T) {
	for script, want := range map[string]int{"exit 0": 0, "exit 7": 7, "kill -KILL $$": 1} {
		status, err := process.RunInForeground(exec.Command("sh", "-c", script))
		if status != want || err != nil {
			t.Errorf("%s: got %d, %v; want %d", script, status, err, want)
		}
	}
	if _, err := process.RunInForeground(exec.Command(filepath.Join(t.TempDir(), "missing"))); err == nil {
		t.Error("a missing program started")
	}
}
