// Package proctable reads the system's table of processes, on Linux and macOS. Elsewhere it finds none.
package proctable

// Process is what the system says of a running process.
type Process struct {
	PID, Parent int
	// Leader heads the process's session: in a terminal, that terminal's shell.
	Leader   int
	Terminal bool
	Name     string
	// Started tells this process from a later one with the same id, and is greater for the later one.
	Started int64
}

// All lists the running processes.
func All() []Process {
	var all []Process
	for _, pid := range IDs() {
		if p, found := Inspect(pid); found {
			all = append(all, p)
		}
	}
	return all
}

// Running reports whether the process is still there, and has not given its id to another.
func (p Process) Running() bool {
	now, found := Inspect(p.PID)
	return found && now.Started == p.Started
}
