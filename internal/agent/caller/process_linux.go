package caller

import (
	"errors"
	"os"
	"strconv"
	"strings"
	"syscall"
)

func readProc(pid int, file string) string {
	data, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/" + file)
	return string(data)
}

// inspect reads /proc/PID/stat, whose fields are numbered in proc(5).
func inspect(pid int) (process, bool) {
	stat := readProc(pid, "stat")
	open, end := strings.IndexByte(stat, '('), strings.LastIndexByte(stat, ')')
	fields := strings.Fields(stat[end+1:])
	const first = 3
	if open < 0 || len(fields) <= 22-first || fields[0] == "Z" {
		return process{}, false
	}
	field := func(n int) int64 {
		value, _ := strconv.ParseInt(fields[n-first], 10, 64)
		return value
	}
	return process{
		pid: pid, name: stat[open+1 : end],
		parent: int(field(4)), leader: int(field(6)), terminal: field(7) != 0, started: field(22),
	}, true
}

// hidden reports a process that exists, though /proc keeps it from this user.
func hidden(pid int) bool {
	return readProc(pid, "stat") == "" && errors.Is(syscall.Kill(pid, 0), syscall.EPERM)
}

func argumentsOf(pid int) []string { return strings.Split(readProc(pid, "cmdline"), "\x00") }

func environOf(pid int) Env { return strings.Split(readProc(pid, "environ"), "\x00") }

// A container or a sandbox numbers its processes apart, so it is another machine.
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
