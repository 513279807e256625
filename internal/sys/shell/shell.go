// Package shell runs the commands that a user configured, and decides which
// child processes end with us and which carry on.
package shell

import (
	"context"
	"errors"
	"io"
	"os/exec"
	"time"
)

// Run runs a script through the system's shell, with no input, and sends all that
// it prints to output. Whatever it started ends with it if ctx is cancelled.
func Run(ctx context.Context, script, dir string, env []string, output io.Writer) error {
	cmd := command(ctx, script)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = dir, env, output, output
	// A server that the script leaves running keeps the output open for ever.
	cmd.WaitDelay = time.Second
	if err := cmd.Run(); !errors.Is(err, exec.ErrWaitDelay) {
		return err
	}
	return nil
}

// Tail keeps the last Limit bytes that are written to it.
type Tail struct {
	Limit int
	kept  []byte
}

func (t *Tail) Write(p []byte) (int, error) {
	t.kept = append(t.kept, p...)
	t.kept = t.kept[max(0, len(t.kept)-t.Limit):]
	return len(p), nil
}

func (t *Tail) String() string { return string(t.kept) }
