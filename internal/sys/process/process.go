// Package process starts child processes, and decides which of them end with this process and which carry on.
package process

import (
	"context"
	"errors"
	"io"
	"os/exec"
	"time"
)

// RunScript runs a script through the system's shell, with no input, and sends all that it prints to output.
// If ctx is cancelled, the script and whatever it started are asked to end.
func RunScript(ctx context.Context, script, dir string, env []string, output io.Writer) error {
	if adopted := adoptionOf(ctx); adopted != nil {
		return adopted.runScript(ctx, script, dir, env, output)
	}
	cmd := shellCommand(ctx, script)
	cmd.Dir = dir
	cmd.Env = env
	cmd.Stdout, cmd.Stderr = output, output
	// A server that the script leaves running would keep the output open, and us waiting, for ever.
	cmd.WaitDelay = time.Second
	err := cmd.Run()
	if errors.Is(err, exec.ErrWaitDelay) {
		return nil
	}
	return err
}

// StartDetached starts cmd in the background and does not wait for it. It carries on after this process,
// or its terminal, has gone.
func StartDetached(cmd *exec.Cmd) error {
	isolate(cmd)
	if err := cmd.Start(); err != nil {
		return err
	}
	return cmd.Process.Release()
}

// KillGroupOnCancel makes the end of cmd's context kill whatever cmd started, and not only cmd.
// Call it before cmd starts.
func KillGroupOnCancel(cmd *exec.Cmd) {
	isolate(cmd)
	cmd.Cancel = func() error { return killGroup(cmd.Process) }
}
