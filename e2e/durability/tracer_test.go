//go:build linux && amd64

package durability

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// The tracer steps the released binary through its system calls, so td needs no
// failure points of its own, and a write that is added later is tested unasked.

// A step is a system call that changes, syncs or locks a file.
type step struct{ call, path string }

// A fate is what becomes of a step.
type fate struct {
	errno syscall.Errno // it is not made, and fails with this
	short bool          // a write takes half of its bytes
	kill  bool          // the process dies before it
}

// trace runs cmd, asking decide about each step on a path below root. It returns
// the exit status, or -1 if the process was killed. Child processes run untouched.
func trace(cmd *exec.Cmd, root string, decide func(step) fate) (status int, err error) {
	runtime.LockOSThread() // the tracer is a thread
	defer runtime.UnlockOSThread()
	cmd.SysProcAttr = &syscall.SysProcAttr{Ptrace: true, Setpgid: true}
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	defer func() { _ = cmd.Wait() }() // it is reaped below; this collects the output
	pid := cmd.Process.Pid
	if _, err := unix.Wait4(pid, nil, 0, nil); err != nil {
		return 0, err
	}
	const options = unix.PTRACE_O_TRACESYSGOOD | unix.PTRACE_O_TRACECLONE | unix.PTRACE_O_EXITKILL
	if err := errors.Join(unix.PtraceSetOptions(pid, options), unix.PtraceSyscall(pid, 0)); err != nil {
		return 0, err
	}

	t := tracer{pid: pid, root: root, decide: decide, inCall: map[int]fate{}}
	for {
		var state unix.WaitStatus
		thread, err := unix.Wait4(-pid, &state, unix.WALL, nil)
		switch {
		case errors.Is(err, unix.EINTR):
		case err != nil:
			return 0, err
		case state.Stopped():
			t.resume(thread, state.StopSignal())
		case thread == pid:
			return state.ExitStatus(), nil
		}
	}
}

type tracer struct {
	pid    int
	root   string
	decide func(step) fate
	inCall map[int]fate // by thread, from entering a call until leaving it
}

// resume ignores ptrace's errors, which only say that the thread has just died.
func (t *tracer) resume(thread int, signal syscall.Signal) {
	switch signal {
	case unix.SIGTRAP | 0x80:
		t.atCall(thread)
		signal = 0
	case unix.SIGTRAP, unix.SIGSTOP: // a new thread
		signal = 0
	}
	_ = unix.PtraceSyscall(thread, int(signal))
}

func (t *tracer) atCall(thread int) {
	var regs unix.PtraceRegs
	if unix.PtraceGetRegs(thread, &regs) != nil {
		return
	}
	if decided, leaving := t.inCall[thread]; leaving {
		delete(t.inCall, thread)
		if decided.errno != 0 {
			regs.Rax = -uint64(decided.errno)
			_ = unix.PtraceSetRegs(thread, &regs)
		}
		return
	}

	var decided fate
	s := stepOf(thread, &regs)
	if path, below := strings.CutPrefix(s.path, t.root+"/"); below {
		decided = t.decide(step{s.call, path})
	}
	t.inCall[thread] = decided
	switch {
	case decided.kill:
		_ = unix.Kill(t.pid, unix.SIGKILL)
	case decided.errno != 0:
		regs.Orig_rax = ^uint64(0) // no such call
		_ = unix.PtraceSetRegs(thread, &regs)
	case decided.short && s.call == "write":
		regs.Rdx = (regs.Rdx + 1) / 2
		_ = unix.PtraceSetRegs(thread, &regs)
	}
}

func stepOf(thread int, regs *unix.PtraceRegs) step {
	byDescriptor := func(call string) step {
		path, _ := os.Readlink(fmt.Sprintf("/proc/%d/fd/%d", thread, regs.Rdi))
		return step{call, path}
	}
	byName := func(call string, address uint64) step {
		name := make([]byte, 512)
		_, _ = unix.PtracePeekData(thread, uintptr(address), name)
		name, _, _ = bytes.Cut(name, []byte{0})
		if !bytes.HasPrefix(name, []byte("/")) {
			return step{call, byDescriptor(call).path + "/" + string(name)}
		}
		return step{call, string(name)}
	}
	switch regs.Orig_rax {
	case unix.SYS_WRITE, unix.SYS_PWRITE64:
		return byDescriptor("write")
	case unix.SYS_FSYNC, unix.SYS_FDATASYNC:
		return byDescriptor("sync")
	case unix.SYS_FTRUNCATE:
		return byDescriptor("truncate")
	case unix.SYS_FLOCK:
		if regs.Rsi == unix.LOCK_UN {
			return byDescriptor("unlock")
		}
		return byDescriptor("lock")
	case unix.SYS_RENAMEAT, unix.SYS_RENAMEAT2:
		return byName("rename", regs.R10)
	case unix.SYS_LINKAT:
		return byName("link", regs.R10)
	case unix.SYS_UNLINKAT:
		return byName("remove", regs.Rsi)
	case unix.SYS_MKDIRAT:
		return byName("mkdir", regs.Rsi)
	case unix.SYS_OPENAT:
		if regs.Rdx&(unix.O_CREAT|unix.O_TRUNC) != 0 {
			return byName("create", regs.Rsi)
		}
	}
	return step{}
}
