// Package launch starts a command, usually a coding agent, in a workspace.
// What a known agent needs there is decided in package agent.
package launch

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/git"
	"github.com/tandem/tandem/internal/sys/disk"
	"github.com/tandem/tandem/internal/sys/environ"
	"github.com/tandem/tandem/internal/sys/process"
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
		Location: agent.Location{Root: req.Dir, Store: req.Store, Getenv: environ.Env(req.Env).Get},
		ReadFile: readFile,
		GitDirs:  commitDirs(repo),
	})

	child := exec.Command(command.Args[0], command.Args[1:]...)
	child.Dir = req.Dir
	child.Env = command.Env
	child.Stdin, child.Stdout, child.Stderr = req.Stdin, req.Stdout, req.Stderr
	return process.RunInForeground(child)
}

// commitDirs lists the directories that a commit in a linked worktree writes. The shared git directory
// as a whole is not among them, because its hooks and its configuration run commands outside any sandbox.
func commitDirs(repo *git.Repo) []string {
	dirs := []string{repo.Here.GitDir}
	for _, name := range []string{"objects", "refs", "logs", "reftable", "lfs"} {
		dir := filepath.Join(repo.CommonDir, name)
		if disk.Exists(dir) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

func readFile(path string) string {
	data, _ := os.ReadFile(path) // An agent's settings need not exist.
	return string(data)
}
