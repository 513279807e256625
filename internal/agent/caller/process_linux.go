package caller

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

// inspect reads /proc/PID/stat, whose fields are numbered in proc(5).
func inspect(pid int) (process, bool) {
	stat := readProc(pid, "stat")
	// The name is in brackets, and may itself hold spaces and brackets.
	nameStart := strings.IndexByte(stat, '(')
	nameEnd := strings.LastIndexByte(stat, ')')
	fields := strings.Fields(stat[nameEnd+1:])
	const state, parent, session, tty, startTime = 3, 4, 6, 7, 22
	if nameStart < 0 || len(fields) <= startTime-state {
		return process{}, false
	}
	if fields[0] == "Z" { // A zombie has ended, though its parent has not collected it.
		return process{}, false
	}
	field := func(number int) int64 {
		value, _ := strconv.ParseInt(fields[number-state], 10, 64)
		return value
	}
	return process{
		pid:      pid,
		name:     stat[nameStart+1 : nameEnd],
		parent:   int(field(parent)),
		leader:   int(field(session)),
		terminal: field(tty) != 0,
		started:  field(startTime),
	}, true
}

// hidden reports a process that exists, though /proc keeps it from this user.
func hidden(pid int) bool {
	return readProc(pid, "stat") == "" && errors.Is(syscall.Kill(pid, 0), syscall.EPERM)
}

func argumentsOf(pid int) []string { return strings.Split(readProc(pid, "cmdline"), "\x00") }

func environOf(pid int) environ.Env { return strings.Split(readProc(pid, "environ"), "\x00") }

// machineAndBoot counts a container or a sandbox as another machine, because it has process ids of its own.
func machineAndBoot() (machine, boot string) {
	host, _ := os.Hostname()
	namespace, _ := os.Readlink("/proc/self/ns/pid")
	id, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	return host + namespace, string(id)
}

func onThisMachine(at place) bool { return at.machine == here().machine }

func processIDs() []int {
	var ids []int
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			ids = append(ids, pid)
		}
	}
	return ids
}

func directoryOf(pid int) string {
	dir, _ := os.Readlink("/proc/" + strconv.Itoa(pid) + "/cwd")
	return dir
}
