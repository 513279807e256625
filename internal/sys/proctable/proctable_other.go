//go:build !linux && !darwin

package proctable

import (
	"os"
	"runtime"

	"github.com/tandem/tandem/internal/sys/environ"
)

// Inspect finds no process on these systems. So an agent is recognised by its variables and its hooks alone,
// all terminals share one session, and a session that does not report its end lasts until its lease runs out.
func Inspect(pid int) (Process, bool) {
	return Process{PID: pid, Terminal: hasConsole()}, false
}

// hasConsole does not ask stdin, because a person who pipes text into td is still that person.
func hasConsole() bool {
	device := "/dev/tty"
	if runtime.GOOS == "windows" {
		device = "CONIN$"
	}
	console, err := os.Open(device)
	if err != nil {
		return false
	}
	defer console.Close()
	return true
}

// Hidden is true of every process here.
func Hidden(int) bool { return true }

// Arguments is the command line of a process.
func Arguments(int) []string { return nil }

// Environ is the environment that a process was started with.
func Environ(int) environ.Env { return nil }

// MachineAndBoot is not known here.
func MachineAndBoot() (machine, boot string) { return "", "" }

// IDs lists the processes.
func IDs() []int { return nil }

// Directory is where a process works.
func Directory(int) string { return "" }
