package process

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// A keeper is this same program, started again to stand between us and a command. It is a subreaper: a process
// below it that loses its parent becomes the keeper's child, and not init's. So whatever a process does to its
// session or its environment, it is found among the keeper's descendants, also after we have been killed.
//
// The keeper writes two lines to its report: the command's process id or why it did not start, and later its exit
// status. It exits when it has no child left.
const reportFD = 3

//nolint:gochecknoinits // Any program that starts a Group must be able to be its keeper, a test's too.
func init() {
	if len(os.Args) > 2 && os.Args[0] == keeperName {
		keep(os.Args[1], os.Args[2:])
		syscall.Exit(0)
	}
}

// keep is the whole life of a keeper.
func keep(path string, args []string) {
	syscall.CloseOnExec(reportFD)
	report := os.NewFile(reportFD, "report")
	_ = os.WriteFile("/proc/self/comm", []byte(keeperName), 0)
	// If this is not allowed, the tree is still found by its mark.
	_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
	// These are caught and not ignored, because the command would inherit being deaf to them.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP, syscall.SIGQUIT)

	command, err := syscall.ForkExec(path, args, &syscall.ProcAttr{
		Env: os.Environ(), Files: []uintptr{0, 1, 2}, Sys: &syscall.SysProcAttr{Setsid: true},
	})
	if err != nil {
		fmt.Fprintln(report, err)
		return
	}
	fmt.Fprintln(report, command)
	for {
		var status syscall.WaitStatus
		pid, err := syscall.Wait4(-1, &status, 0, nil)
		if errors.Is(err, syscall.ECHILD) {
			return
		}
		if pid == command {
			fmt.Fprintln(report, shellStatus(status))
			command = 0
		}
	}
}

// startKept starts a command below a keeper.
func startKept(cmd *exec.Cmd, m mark) (*tree, error) {
	reports, keepersEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	program := cmd.Path
	cmd.Args = slices.Concat([]string{keeperName, program}, cmd.Args)
	// This path still leads to our own program if an upgrade has replaced its file.
	cmd.Path = "/proc/self/exe"
	cmd.ExtraFiles = []*os.File{keepersEnd}
	isolate(cmd)
	err = errors.Join(cmd.Start(), keepersEnd.Close())
	if err != nil {
		return nil, errors.Join(err, reports.Close())
	}

	lines := bufio.NewScanner(reports)
	pid, err := nextNumber(lines)
	if err != nil {
		// If it was the keeper that died, the command may be running.
		ended := newTree(m, cmd.Process.Pid).end()
		_ = cmd.Wait()
		return nil, errors.Join(fmt.Errorf("cannot start %s: %w", program, err), ended, reports.Close())
	}

	t := newTree(m, cmd.Process.Pid, pid)
	t.pid, t.empty = pid, make(chan struct{})
	go func() {
		if cmd.Wait() == nil {
			close(t.empty)
		}
	}()
	t.wait = func() int {
		defer reports.Close()
		status, err := nextNumber(lines)
		if err != nil {
			// Somebody killed the keeper, so how the command ends cannot be known.
			t.members()
			return 128 + int(syscall.SIGKILL)
		}
		return status
	}
	return t, nil
}

// nextNumber reads a line of a keeper's report. A line that is no number is an error's message.
func nextNumber(lines *bufio.Scanner) (int, error) {
	if !lines.Scan() {
		return 0, errors.New("its keeper was killed")
	}
	number, err := strconv.Atoi(strings.TrimSpace(lines.Text()))
	if err != nil {
		return 0, errors.New(lines.Text())
	}
	return number, nil
}
