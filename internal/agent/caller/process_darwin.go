package caller

import (
	"encoding/binary"
	"errors"
	"os"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/tandem/tandem/internal/sys/environ"
)

func inspect(pid int) (process, bool) {
	const zombie, noDevice = 5, -1
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil || pid <= 0 || int(info.Proc.P_pid) != pid || info.Proc.P_stat == zombie {
		return process{}, false
	}
	leader, _ := unix.Getsid(pid)
	return process{
		pid: pid, name: unix.ByteSliceToString(info.Proc.P_comm[:]),
		parent: int(info.Eproc.Ppid), leader: leader, terminal: info.Eproc.Tdev != noDevice,
		started: info.Proc.P_starttime.Nano() / 1000,
	}, true
}

// hidden reports a process that exists, though a sandbox keeps it from us.
func hidden(pid int) bool { return errors.Is(unix.Kill(pid, 0), unix.EPERM) }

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

func argumentsOf(pid int) []string {
	arguments, _ := startedWith(pid)
	return arguments
}

func environOf(pid int) environ.Env {
	_, env := startedWith(pid)
	return env
}

// machineAndBoot returns the kernel's id, because existing stores have it in the names of their processes.
// onThisMachine ignores it, because it changes with each system update and a sandbox may refuse to give it.
func machineAndBoot() (machine, boot string) {
	machine, _ = unix.Sysctl("kern.uuid")
	return machine, ""
}

// onThisMachine only rules out a Linux container that shares the store, whose processes have a boot id.
// Start times on macOS are absolute, so they are enough to tell any other two processes apart.
func onThisMachine(at place) bool { return at.boot == here().boot }

func processIDs() []int {
	all, _ := unix.SysctlKinfoProcSlice("kern.proc.uid", os.Getuid())
	ids := make([]int, len(all))
	for i := range all {
		ids[i] = int(all[i].Proc.P_pid)
	}
	return ids
}

// directoryOf is where the process was started. Without cgo, only the PWD that its shell gave it says so.
func directoryOf(pid int) string { return environOf(pid).Get("PWD") }
