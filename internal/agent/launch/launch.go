// Package launch starts a command, usually a coding agent, in a workspace.
// What a known agent needs there is decided in package agent.
package launch

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/internal/agent/caller"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/git"
)

// Request is a command to start, and where.
type Request struct {
	agent.Command
	// Dir is the root of the workspace.
	Dir string
	// Store is the project's .todos directory.
	Store string

	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Check refuses a program that is not installed, so that no workspace is made for it. A program that is
// named by a path cannot be checked yet, since the path may lead into the workspace.
func Check(program string) error {
	if filepath.Base(program) != program {
		return nil
	}
	if _, err := exec.LookPath(program); err != nil {
		return fault.New(fault.NotFound, "cannot start %s: it is not on the PATH", program)
	}
	return nil
}

// Run hands the terminal to the command until it ends, and returns its exit status.
// An error means that it did not start, or that its output could not be passed on.
func Run(req Request) (status int, err error) {
	repo, err := git.Discover(req.Dir, req.Env)
	if err != nil {
		return 0, err
	}
	command := req.ForWorkspace(agent.Workplace{
		Site:     agent.Site{Root: req.Dir, Store: req.Store, Getenv: caller.Env(req.Env).Get},
		ReadFile: readFile,
		GitDirs:  commitDirs(repo),
	})

	child := exec.Command(command.Args[0], command.Args[1:]...)
	child.Dir, child.Env = req.Dir, command.Env
	child.Stdin, child.Stdout, child.Stderr = req.Stdin, req.Stdout, req.Stderr

	signals := catchSignals()
	defer close(signals)
	defer signal.Stop(signals)
	if err := child.Start(); err != nil {
		return 0, err
	}
	go forward(signals, child.Process)

	err = child.Wait()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return max(1, exit.ExitCode()), nil // A command that a signal ended has the code -1.
	}
	return 0, err
}

// commitDirs lists the directories that a commit in a linked worktree writes. The shared git directory
// as a whole is not among them, because its hooks and its configuration run commands outside any sandbox.
func commitDirs(repo *git.Repo) []string {
	dirs := []string{repo.Here.GitDir}
	for _, name := range []string{"objects", "refs", "logs", "reftable", "lfs"} {
		dir := filepath.Join(repo.CommonDir, name)
		if _, err := os.Stat(dir); err == nil {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

func readFile(path string) string {
	data, _ := os.ReadFile(path) // An agent's settings need not exist.
	return string(data)
}

func catchSignals() chan os.Signal {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	// Under nohup a hangup is ignored, and the command must inherit that.
	if !signal.Ignored(syscall.SIGHUP) {
		signal.Notify(signals, syscall.SIGHUP)
	}
	return signals
}

// forward passes signals on, except for Ctrl-C, which the terminal sends to the command itself.
func forward(signals <-chan os.Signal, child *os.Process) {
	for received := range signals {
		if received != os.Interrupt {
			_ = child.Signal(received) // It may have just exited.
		}
	}
}
