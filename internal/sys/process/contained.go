package process

import (
	"context"
	"errors"
	"io"
	"os/exec"
	"time"
)

// RunContained is [RunScript] for a script that must leave nothing behind, such as a test suite that starts a server.
// However the script ends, whatever is still running in its process group is killed.
func RunContained(ctx context.Context, script, dir string, env []string, output io.Writer) error {
	cmd := shellCommand(ctx, script)
	cmd.Dir = dir
	cmd.Env = env
	cmd.Stdout, cmd.Stderr = output, output
	cmd.WaitDelay = time.Second
	if err := cmd.Start(); err != nil {
		return err
	}
	err := cmd.Wait()
	_ = killGroup(cmd.Process) // it fails if nothing is left, which is the usual case
	if errors.Is(err, exec.ErrWaitDelay) {
		return nil
	}
	return err
}
