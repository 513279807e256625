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

// Inspect reads /proc/PID/stat, whose fields are numbered in proc(5).
func Inspect(pid int) (Process, bool) {
	stat := readProc(pid, "stat")
	// The name is in brackets, and may itself hold spaces and brackets.
	nameStart := strings.IndexByte(stat, '(')
	nameEnd := strings.LastIndexByte(stat, ')')
	fields := strings.Fields(stat[nameEnd+1:])
	const state, parent, session, tty, startTime = 3, 4, 6, 7, 22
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
	return readProc(pid, "stat") == "" && errors.Is(syscall.Kill(pid, 0), syscall.EPERM)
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
