package caller

import (
	"fmt"
	"hash/crc32"
	"os"
	"runtime"
	"sync"

	"github.com/tandem/tandem/internal/sys/proctable"
	"github.com/tandem/tandem/session"
)

// process is what the system says of a running process.
type process proctable.Process

func inspect(pid int) (process, bool) {
	p, found := proctable.Inspect(pid)
	return process(p), found
}

// place is a machine and one boot of it, as checksums. A process id means nothing in another place.
type place struct{ machine, boot uint32 }

var here = sync.OnceValue(func() place {
	machine, boot := proctable.MachineAndBoot()
	return place{crc32.ChecksumIEEE([]byte(machine)), crc32.ChecksumIEEE([]byte(boot))}
})

// onThisMachine reports whether the processes of a place can be seen from here.
func onThisMachine(at place) bool {
	switch runtime.GOOS {
	case "linux":
		return at.machine == here().machine
	case "darwin":
		// This only rules out a Linux container that shares the store, whose processes have a boot id.
		// Start times on macOS are absolute, so they are enough to tell any other two processes apart.
		return at.boot == here().boot
	default:
		return false
	}
}

const identityFormat = "%d.%d@%08x.%08x"

// identity names the process in a form that can be stored, and that PulseOf reads.
func (p process) identity() session.Process {
	return session.Process(fmt.Sprintf(identityFormat, p.PID, p.Started, here().machine, here().boot))
}

// PulseOf says whether a process still runs, as far as can be known from here.
func PulseOf(identity session.Process) session.Pulse {
	var was process
	var at place
	_, err := fmt.Sscanf(string(identity), identityFormat, &was.PID, &was.Started, &at.machine, &at.boot)
	if err != nil || !onThisMachine(at) {
		return session.PulseUnknown
	}
	if at.boot != here().boot {
		return session.PulseGone
	}
	now, found := inspect(was.PID)
	switch {
	case found && now.Started == was.Started:
		return session.PulseRunning
	case !found && proctable.Hidden(was.PID):
		return session.PulseUnknown
	default:
		return session.PulseGone
	}
}

// Self names this process. It is empty where processes cannot be inspected.
func Self() session.Process {
	if self, ok := inspect(os.Getpid()); ok {
		return self.identity()
	}
	return ""
}
