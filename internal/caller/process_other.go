//go:build !linux && !darwin

package caller

import (
	"os"

	"golang.org/x/term"
)

// Elsewhere other processes are not inspected. Agents are known by their
// variables alone, all terminals are one, and every session lives by its lease.
func inspect(pid int) (process, bool) {
	return process{pid: pid, terminal: term.IsTerminal(int(os.Stdin.Fd()))}, false
}

func hidden(int) bool { return true }

func argumentsOf(int) []string { return nil }

func environOf(int) Env { return nil }

func machineAndBoot() (machine, boot string) { return "", "" }
