//go:build unix

package tdtest

import (
	"errors"
	"io"
	"log"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"testing"
)

// stageVar tells the test binary which of three processes it is. go test starts the first, in which it is unset.
// That one starts the middle one and waits for the orphan's exit status.
const stageVar = "TDTEST_STAGE"

const (
	stageMiddle = "middle" // starts the orphan and exits
	stageOrphan = "orphan" // runs the tests
)

// The orphan's pipes to the process that go test is waiting for.
const (
	statusFD   = 3 // carries the exit status
	lifelineFD = 4 // closes when that process is gone
)

// Main runs the tests as an orphan in a process session of its own, so that td
// finds no agent among its ancestors and no terminal, wherever go test ran.
func Main(m *testing.M) {
	// A fuzz worker is a child of the orphan already.
	if slices.Contains(os.Args, "-test.fuzzworker") {
		os.Exit(m.Run())
	}
	switch os.Getenv(stageVar) {
	case stageOrphan:
		runOrphaned(m)
	case stageMiddle:
		must(stageCommand(stageOrphan, inherited(statusFD), inherited(lifelineFD)).Start())
	default:
		os.Exit(awaitOrphan())
	}
}

// awaitOrphan has the tests run in an orphan, and returns their exit status.
func awaitOrphan() int {
	status, statusEnd, err := os.Pipe()
	must(err)
	lifelineEnd, lifeline, err := os.Pipe()
	must(err)
	defer lifeline.Close()
	must(stageCommand(stageMiddle, statusEnd, lifelineEnd).Run())
	must(statusEnd.Close())

	reported, err := io.ReadAll(status)
	must(err)
	if len(reported) == 0 {
		return 2 // it panicked or timed out, and has said so
	}
	return int(reported[0])
}

func runOrphaned(m *testing.M) {
	status, lifeline := inherited(statusFD), inherited(lifelineFD)
	finished := make(chan struct{})
	go func() {
		_, _ = io.Copy(io.Discard, lifeline)
		select {
		case <-finished:
		default: // Interrupted: end our own process group, as the terminal would have.
			_ = syscall.Kill(0, syscall.SIGKILL)
		}
	}()
	awaitAdoption()
	code := m.Run()
	close(finished)
	_, err := status.Write([]byte{byte(code)})
	must(errors.Join(err, status.Close()))
}

// awaitAdoption returns once the middle process, which holds the other end of
// our stdin, has exited.
func awaitAdoption() { _, _ = io.Copy(io.Discard, os.Stdin) }

// stageCommand runs this test binary again, as another stage.
func stageCommand(stage string, status, lifeline *os.File) *exec.Cmd {
	self, err := os.Executable()
	must(err)
	cmd := exec.Command(self, os.Args[1:]...)
	cmd.Env = append(os.Environ(), stageVar+"="+stage)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	cmd.ExtraFiles = []*os.File{status, lifeline}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	_, err = cmd.StdinPipe()
	must(err)
	return cmd
}

func inherited(fd int) *os.File {
	syscall.CloseOnExec(fd)
	return os.NewFile(uintptr(fd), "pipe")
}

func must(err error) {
	if err != nil {
		log.Fatalf("tdtest: %v", err)
	}
}
