package process

import (
	"errors"
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// A tree is a command and the processes that descend from it, held in a job. Windows ends a job's processes when
// its owner is killed, so there are no orphans. It has no SIGTERM, so they get no time to clean up. A process that
// the command starts in its first instant, before it has joined the job, is not in it.
type tree struct {
	pid int
	// wait returns the command's exit status.
	wait func() int
	job  windows.Handle
}

// startUnkept starts a command in a job of its own.
func startUnkept(cmd *exec.Cmd, _ mark) (*tree, error) {
	job, err := newJob()
	if err != nil {
		return nil, err
	}
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.CreationFlags |= windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW
	if err := cmd.Start(); err != nil {
		return nil, errors.Join(err, windows.CloseHandle(job))
	}
	// A command that has exited already cannot join. One that runs outside the job could never be ended later.
	_ = cmd.Process.WithHandle(func(handle uintptr) {
		if windows.AssignProcessToJobObject(job, windows.Handle(handle)) != nil {
			_ = cmd.Process.Kill()
		}
	})
	wait := func() int {
		_ = cmd.Wait() // The status says how it went.
		return cmd.ProcessState.ExitCode()
	}
	return &tree{pid: cmd.Process.Pid, wait: wait, job: job}, nil
}

// newJob makes a job whose processes end when its handle is closed.
func newJob() (windows.Handle, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return 0, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil {
		return 0, errors.Join(err, windows.CloseHandle(job))
	}
	return job, nil
}

func (t *tree) end() error {
	const killed = 137
	return errors.Join(windows.TerminateJobObject(t.job, killed), windows.CloseHandle(t.job))
}

// endMarked finds none, because another process's environment cannot be read.
func endMarked(mark) error { return nil }

// EndOrphans finds none, because a job's processes end with its owner.
func EndOrphans(string) (int, error) { return 0, nil }
