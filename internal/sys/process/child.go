package process

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"

	"github.com/tandem/tandem/internal/sys/environ"
)

// Spec says what a child runs.
type Spec struct {
	// Args are a program and its arguments. Script is a command for the system's shell, in place of them.
	Args   []string
	Script string
	Dir    string
	// Env is the whole environment. Its PATH is where the program is looked for.
	Env []string
	// Input is all that the command can read. It need not read any.
	Input string
	// Stdout takes both streams if Stderr is nil. Otherwise each is written from a goroutine of its own.
	Stdout, Stderr io.Writer
}

// A Child is a command and all that it starts. It has no terminal, so Ctrl-C does not reach it.
type Child struct {
	tree   *tree
	output outputs

	// exited is closed once the command itself has exited, and status is set.
	exited chan struct{}
	status int

	ending sync.Once
	done   chan struct{}
	err    error
}

// startChild starts a command, whose processes will all inherit the mark unless they clear their environment.
func startChild(spec Spec, mark mark, start func(*exec.Cmd, mark) (*tree, error)) (*Child, error) {
	cmd, err := spec.command()
	if err != nil {
		return nil, err
	}
	cmd.Env = append(slices.Clone(spec.Env), mark.String())
	if err := feed(cmd, spec.Input); err != nil {
		return nil, err
	}
	output, err := collect(cmd, spec.Stdout, spec.Stderr)
	if err != nil {
		return nil, err
	}
	started, err := start(cmd, mark)
	if err != nil {
		output.finish()
		return nil, err
	}

	child := &Child{tree: started, output: output, exited: make(chan struct{}), done: make(chan struct{})}
	go func() {
		child.status = started.wait()
		close(child.exited)
	}()
	return child, nil
}

func (s Spec) command() (*exec.Cmd, error) {
	// The system would report a missing directory as a missing program.
	if _, err := os.Stat(filepath.Clean(s.Dir)); err != nil {
		return nil, err
	}
	if len(s.Args) == 0 {
		cmd := shellCommand(context.Background(), s.Script)
		cmd.Dir = s.Dir
		return cmd, nil
	}
	path, err := LookPath(s.Args[0], s.Env)
	if err != nil {
		return nil, err
	}
	return &exec.Cmd{Path: path, Args: s.Args, Dir: s.Dir}, nil
}

// LookPath finds a program on the PATH of an environment. A name with a directory in it is returned as it is.
func LookPath(program string, env environ.Env) (string, error) {
	if filepath.Base(program) != program {
		return program, nil
	}
	// Windows spells the variable "Path".
	for _, dir := range filepath.SplitList(env.Get("PATH") + string(os.PathListSeparator) + env.Get("Path")) {
		// A relative entry would find whatever a repository has under that name.
		if !filepath.IsAbs(dir) {
			continue
		}
		if path, err := exec.LookPath(filepath.Join(dir, program)); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s is not on the PATH", program)
}

// feed gives the command its input without waiting for it to be read.
func feed(cmd *exec.Cmd, input string) error {
	if input == "" {
		return nil
	}
	pipe, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	go func() {
		_, _ = io.WriteString(pipe, input) // This fails if the command exits with some of it unread.
		_ = pipe.Close()
	}()
	return nil
}

// End asks every process of the child to end, and kills those that have not after a few seconds.
// It returns once the child is done.
func (c *Child) End() {
	c.ending.Do(func() {
		c.err = c.tree.end()
		// If a process survives, it may be the command itself, which would then never exit.
		if c.err == nil {
			<-c.exited
		}
		c.output.finish()
		close(c.done)
	})
}

// Done is closed once the command has exited, nothing that it started is left, and its output has been passed on.
func (c *Child) Done() <-chan struct{} { return c.done }

// Status is the command's exit status, or 128 plus the number of the signal that ended it. It is -1 until then.
func (c *Child) Status() int {
	select {
	case <-c.exited:
		return c.status
	default:
		return -1
	}
}

// Err waits until the child is done, and names the processes that could not be ended.
func (c *Child) Err() error {
	<-c.done
	return c.err
}

// PID is the id of the command's own process.
func (c *Child) PID() int { return c.tree.pid }
