// Package detach gives a child process a process group of its own, so that it
// can outlive its parent's, and be ended together with whatever it started.
package detach

import "os/exec"

// Start runs the command in the background and forgets it.
func Start(cmd *exec.Cmd) error {
	isolate(cmd)
	if err := cmd.Start(); err != nil {
		return err
	}
	return cmd.Process.Release()
}

// Group makes the command's context end its descendants as well.
func Group(cmd *exec.Cmd) {
	isolate(cmd)
	cmd.Cancel = func() error { return killGroup(cmd.Process) }
}
