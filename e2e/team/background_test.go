//go:build unix

package team

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/tandem/tandem/internal/tdtest"
)

// run is a td run in the background. Its output and err may be read once it has ended.
type run struct {
	t              *testing.T
	cmd            *exec.Cmd
	stdout, stderr bytes.Buffer
	err            error
	ended          chan struct{}
}

func startRun(t *testing.T, clone tdtest.Shell, flags ...string) *run {
	t.Helper()
	r := &run{t: t, cmd: clone.Command("td", append([]string{"run"}, flags...)...), ended: make(chan struct{})}
	r.cmd.Stdout = &r.stdout
	r.cmd.Stderr = &r.stderr
	// What a killed run leaves behind may keep its output open.
	r.cmd.WaitDelay = time.Minute
	must(t, r.cmd.Start())
	go func() {
		r.err = r.cmd.Wait()
		close(r.ended)
	}()
	t.Cleanup(func() {
		r.signal(syscall.SIGTERM)
		<-r.ended
	})
	return r
}

// signal does nothing to a run that has ended.
func (r *run) signal(signal syscall.Signal) { _ = r.cmd.Process.Signal(signal) }

func (r *run) hasEnded() bool {
	select {
	case <-r.ended:
		return true
	default:
		return false
	}
}

// await waits for something that is to happen while the run goes on.
func (r *run) await(happened func() bool) {
	r.t.Helper()
	for !happened() {
		if r.hasEnded() {
			r.t.Fatalf("the run ended too soon: %v: %s\n%s", r.err, &r.stdout, &r.stderr)
		}
		time.Sleep(100 * time.Millisecond)
	}
}

func (r *run) requireSuccess() {
	r.t.Helper()
	<-r.ended
	if r.err != nil {
		r.t.Fatalf("%v: %s\n%s", r.err, &r.stdout, &r.stderr)
	}
}

// gate holds up a run's script until the test opens it. It is a directory.
type gate string

// script is the shell command that waits at the gate. It ends with the test, if the gate is never opened.
func (g gate) script() string {
	return "(cd '" + string(g) + "' && touch reached && until test -e open -o ! -e reached; do sleep 0.1; done); "
}

func (g gate) reached() bool {
	_, err := os.Stat(filepath.Join(string(g), "reached"))
	return err == nil
}

func (g gate) open() error { return os.WriteFile(filepath.Join(string(g), "open"), nil, 0o644) }
