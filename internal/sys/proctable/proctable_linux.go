package proctable

import (
	"errors"
	"os"
	"strconv"
	"strings"
	"syscall"

	"github.com/tandem/tandem/internal/sys/environ"
)

func readProc(pid int, file string) string {
	data, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/" + file)
	return string(data)
}

// readStat is readProc for the file that every command reads a dozen of. It makes 3 system calls, and ReadFile 10.
func readStat(pid int) string {
	fd, err := syscall.Open("/proc/"+strconv.Itoa(pid)+"/stat", syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return ""
	}
	defer func() { _ = syscall.Close(fd) }()
	var line [1024]byte // enough for the fields that Inspect uses
	length, _ := syscall.Read(fd, line[:])
	return string(line[:max(0, length)])
}

// Inspect reads /proc/PID/stat, whose fields are numbered in proc(5).
func Inspect(pid int) (Process, bool) {
	stat := readStat(pid)
	// The name is in brackets, and may itself hold spaces and brackets.
	nameStart := strings.IndexByte(stat, '(')
	nameEnd := strings.LastIndexByte(stat, ')')
	const state, parent, session, tty, startTime = 3, 4, 6, 7, 22
	fields := strings.SplitN(strings.TrimSpace(stat[nameEnd+1:]), " ", startTime)
	if nameStart < 0 || len(fields) <= startTime-state {
		return Process{}, false
	}
	if fields[0] == "Z" { // A zombie has ended, though its parent has not collected it.
		return Process{}, false
	}
	field := func(number int) int64 {
		value, _ := strconv.ParseInt(fields[number-state], 10, 64)
		return value
	}
	return Process{
		PID:      pid,
		Name:     stat[nameStart+1 : nameEnd],
		Parent:   int(field(parent)),
		Leader:   int(field(session)),
		Terminal: field(tty) != 0,
		Started:  field(startTime),
	}, true
}

// Hidden reports a process that exists, though /proc keeps it from this user.
func Hidden(pid int) bool {
	return readStat(pid) == "" && errors.Is(syscall.Kill(pid, 0), syscall.EPERM)
}

// Arguments is the command line of a process.
func Arguments(pid int) []string { return strings.Split(readProc(pid, "cmdline"), "\x00") }

// Environ is the environment that a process was started with.
func Environ(pid int) environ.Env { return strings.Split(readProc(pid, "environ"), "\x00") }

// MachineAndBoot counts a container or a sandbox as another machine, because it has process ids of its own.
func MachineAndBoot() (machine, boot string) {
	host, _ := os.Hostname()
	namespace, _ := os.Readlink("/proc/self/ns/pid")
	id, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	return host + namespace, string(id)
}

// IDs lists the processes.
func IDs() []int {
	var ids []int
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			ids = append(ids, pid)
		}
	}
	return ids
}

// Directory is where a process works.
func Directory(pid int) string {
	dir, _ := os.Readlink("/proc/" + strconv.Itoa(pid) + "/cwd")
	return dir
}
