//go:build unix

package tdtest

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// A Shell is somebody in a directory: a script, until [Shell.Agent] or
// [Shell.Person] says otherwise. Methods that return a Shell leave the
// original as it was, and all may be called from several goroutines.
type Shell struct {
	Dir string

	tb    testing.TB
	world *world
	actor *actor
	env   []string
	stdin string
}

// New is a Shell in an empty directory, with room beside it for worktrees.
func New(tb testing.TB) Shell {
	tb.Helper()
	return NewWith(tb, programs(tb))
}

// NewWith is [New] for tests that run where td cannot be built. It takes td
// from the given directory, and has no mocks to start agents or people with.
func NewWith(tb testing.TB, programs string) Shell {
	tb.Helper()
	root, err := filepath.EvalSymlinks(tb.TempDir())
	check(tb, err)
	w, err := newWorld(programs, root)
	check(tb, err)
	tb.Cleanup(w.close)
	s := Shell{Dir: root, tb: tb, world: w}
	s.Must("mkdir", "repo")
	return s.In("repo")
}

// NewRepo is a Shell in a git repository with one commit on main, after td init.
func NewRepo(tb testing.TB) Shell {
	tb.Helper()
	s := New(tb)
	s.Must("sh", "-ec", repoSetup)
	return s
}

const repoSetup = `git init -q; git add -A; git commit -q --allow-empty -m Start; td init`

// In changes directory.
func (s Shell) In(dir string) Shell {
	s.Dir = s.Path(dir)
	return s
}

// With adds variables, each NAME=value. They override the actor's own.
func (s Shell) With(variables ...string) Shell {
	s.env = slices.Concat(s.env, variables)
	return s
}

// Stdin gives the commands something to read.
func (s Shell) Stdin(text string) Shell {
	s.stdin = text
	return s
}

// Agent starts a mock agent. The conversation id may be empty.
func (s Shell) Agent(kind Kind, conversation string) Shell {
	s.tb.Helper()
	a, err := s.world.startAgent("", kind, conversation)
	check(s.tb, err)
	s.actor = a
	return s
}

// Person opens a new terminal.
func (s Shell) Person() Shell {
	s.tb.Helper()
	a, err := s.world.startPerson("")
	check(s.tb, err)
	s.actor = a
	return s
}

// Clear is the agent's /clear: the same process, a new conversation, and the hook that says so.
func (s Shell) Clear(conversation string) {
	s.tb.Helper()
	check(s.tb, s.actor.converse(conversation))
	s.Hook("SessionStart", "source=clear")
}

// Quit ends the agent, or closes the person's terminal.
func (s Shell) Quit() { s.actor.quit() }

// Command prepares a program, for callers that need its pipes or its process.
// For an actor, the process is run-as, which passes signals on to the program and exits as it does.
func (s Shell) Command(program string, args ...string) *exec.Cmd {
	if s.actor != nil {
		args = slices.Concat([]string{s.actor.name}, s.env, []string{program}, args)
		program = "run-as"
	}
	if ours, err := exec.LookPath(filepath.Join(s.world.programs, program)); err == nil {
		program = ours
	}
	cmd := exec.Command(program, args...)
	cmd.Dir = s.Dir
	cmd.Env = slices.Concat(s.world.env, s.env, []string{"PWD=" + s.Dir})
	if s.stdin != "" {
		cmd.Stdin = strings.NewReader(s.stdin)
	}
	return cmd
}

// Run runs a program, which may fail.
func (s Shell) Run(program string, args ...string) Result {
	s.tb.Helper()
	var stdout, stderr strings.Builder
	cmd := s.Command(program, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	if err != nil && !errors.As(err, new(*exec.ExitError)) {
		s.tb.Errorf("%s: %v", program, err)
	}
	return Result{Stdout: stdout.String(), Stderr: stderr.String(), Status: cmd.ProcessState.ExitCode()}
}

// Must runs a program, and ends the test if it fails.
func (s Shell) Must(program string, args ...string) Result {
	s.tb.Helper()
	result := s.Run(program, args...)
	if result.Status != 0 {
		s.tb.Fatalf("%s %.200q: %v", program, args, result)
	}
	return result
}

// Try runs td, which may fail.
func (s Shell) Try(args ...string) Result {
	s.tb.Helper()
	return s.Run("td", args...)
}

// TD runs td, which must succeed.
func (s Shell) TD(args ...string) Result {
	s.tb.Helper()
	return s.Must("td", args...)
}

// Create makes an issue and returns its id.
func (s Shell) Create(title string, flags ...string) string {
	s.tb.Helper()
	return s.TD(append([]string{"create", "--json", title}, flags...)...).Get("id").String()
}

// Git runs git, which must succeed, and returns its output trimmed.
func (s Shell) Git(args ...string) string {
	s.tb.Helper()
	return strings.TrimSpace(s.Must("git", args...).Stdout)
}

// Worktree adds a worktree beside this one, on a new branch, and goes there.
func (s Shell) Worktree(name string) Shell {
	s.tb.Helper()
	s.Git("worktree", "add", "-q", "-b", name, "../"+name)
	return s.In("../" + name)
}

// Path is the absolute path of a file.
func (s Shell) Path(file string) string {
	if filepath.IsAbs(file) {
		return file
	}
	return filepath.Join(s.Dir, file)
}

// Write writes a file, and the directories above it.
func (s Shell) Write(file, content string) {
	s.tb.Helper()
	check(s.tb, writeFile(s.Path(file), content))
}

// Commit writes a file and commits it.
func (s Shell) Commit(file, content string) {
	s.tb.Helper()
	s.Write(file, content)
	s.Git("add", "--", file)
	s.Git("commit", "-q", "-m", "Change "+file)
}

// A Result is how a program ended. Status is -1 if a signal ended it.
type Result struct {
	Stdout, Stderr string
	Status         int
}

// Get reads a gjson path from stdout.
func (r Result) Get(path string) gjson.Result { return gjson.Get(r.Stdout, path) }

// ErrorCode is the code of the error that --json printed, if any.
func (r Result) ErrorCode() string { return r.Get("error.code").String() }

func (r Result) String() string {
	return fmt.Sprintf("exit status %d\n[stdout]\n%.2000s\n[stderr]\n%.2000s", r.Status, r.Stdout, r.Stderr)
}
