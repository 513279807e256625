//go:build !linux && !darwin

package caller

import (
	"os"
	"runtime"

	"github.com/tandem/tandem/internal/sys/environ"
)

// inspect finds no process on these systems. So an agent is recognised by its variables and its hooks alone,
// all terminals share one session, and a session that does not report its end lasts until its lease runs out.
func inspect(pid int) (process, bool) {
	return process{pid: pid, terminal: hasConsole()}, false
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

func hidden(int) bool { return true }

func argumentsOf(int) []string { return nil }

func environOf(int) environ.Env { return nil }

func machineAndBoot() (machine, boot string) { return "", "" }

func onThisMachine(place) bool { return false }

func processIDs() []int { return nil }

func directoryOf(int) string { return "" }
