//go:build unix

package process

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"syscall"
)

// Outlive shields cmd from the signals that end this process, and has it hold a lock on the file for as long as
// it runs. Call it before cmd starts.
func Outlive(cmd *exec.Cmd, file *os.File) {
	isolate(cmd)
	cmd.ExtraFiles = []*os.File{file}
	lockErr := syscall.Flock(int(file.Fd()), syscall.LOCK_EX)
	cmd.Err = errors.Join(cmd.Err, lockErr)
}

func shellCommand(ctx context.Context, script string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", script)
	isolate(cmd)
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
	return cmd
}

// isolate puts cmd in a session and process group of its own. It has no terminal there, so Ctrl-C does not
// reach it, and a password prompt fails at once instead of waiting.
func isolate(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

func killGroup(leader *os.Process) error { return syscall.Kill(-leader.Pid, syscall.SIGKILL) }
