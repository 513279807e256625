package proctable

import (
	"encoding/binary"
	"errors"
	"os"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/tandem/tandem/internal/sys/environ"
)

// Inspect asks the kernel about a process. A zombie has ended, and is not found.
func Inspect(pid int) (Process, bool) {
	const zombie, noDevice = 5, -1
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil || pid <= 0 || int(info.Proc.P_pid) != pid || info.Proc.P_stat == zombie {
		return Process{}, false
	}
	leader, _ := unix.Getsid(pid)
	return Process{
		PID: pid, Name: unix.ByteSliceToString(info.Proc.P_comm[:]),
		Parent: int(info.Eproc.Ppid), Leader: leader, Terminal: info.Eproc.Tdev != noDevice,
		Started: info.Proc.P_starttime.Nano() / 1000,
	}, true
}

// Hidden reports a process that exists, though a sandbox keeps it from us.
func Hidden(pid int) bool { return errors.Is(unix.Kill(pid, 0), unix.EPERM) }

// startedWith splits kern.procargs2: a count, the program's path, that many
// arguments, and the environment.
func startedWith(pid int) (arguments []string, env environ.Env) {
	raw, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil || len(raw) < 4 {
		return nil, nil
	}
	count := int(binary.NativeEndian.Uint32(raw))
	words := strings.FieldsFunc(string(raw[4:]), func(r rune) bool { return r == 0 })
	if len(words) <= count {
		return nil, nil
	}
	return words[1 : 1+count], words[1+count:]
}

// Arguments is the command line of a process.
func Arguments(pid int) []string {
	arguments, _ := startedWith(pid)
	return arguments
}

// Environ is the environment that a process was started with.
func Environ(pid int) environ.Env {
	_, env := startedWith(pid)
	return env
}

// MachineAndBoot returns the kernel's id, because existing stores have it in the names of their processes.
// It changes with each system update, and a sandbox may refuse to give it.
func MachineAndBoot() (machine, boot string) {
	machine, _ = unix.Sysctl("kern.uuid")
	return machine, ""
}

// IDs lists the processes.
func IDs() []int {
	all, _ := unix.SysctlKinfoProcSlice("kern.proc.uid", os.Getuid())
	ids := make([]int, len(all))
	for i := range all {
		ids[i] = int(all[i].Proc.P_pid)
	}
	return ids
}

// Directory is where the process was started. Without cgo, only the PWD that its shell gave it says so.
func Directory(pid int) string { return Environ(pid).Get("PWD") }
