package process

import (
	"context"
	"os"
	"os/exec"
	"syscall"
)

// Outlive shields cmd from the console's Ctrl-C. On Windows a child cannot inherit a lock, so the file is unused.
func Outlive(cmd *exec.Cmd, _ *os.File) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

func shellCommand(ctx context.Context, script string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "cmd")
	// The command line is given whole, because cmd.exe does not undo the quoting that Go would add.
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd /d /s /c "` + script + `"`}
	return cmd
}

// isolate puts cmd in a process group of its own, with no window.
func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP, HideWindow: true}
}

// killGroup ends only the leader, because Windows has no signal for a group.
func killGroup(leader *os.Process) error { return leader.Kill() }
