package caller

import (
	"fmt"
	"hash/crc32"
	"os"
	"sync"

	"github.com/tandem/tandem/session"
)

// process is what the system says of a running process.
type process struct {
	pid, parent int
	// leader heads the process's session: in a terminal, that terminal's shell.
	leader   int
	terminal bool
	name     string
	// started tells this process from a later one with the same id.
	started int64
}

// place is a machine and one boot of it, as checksums. A process id means nothing in another place.
type place struct{ machine, boot uint32 }

var here = sync.OnceValue(func() place {
	machine, boot := machineAndBoot()
	return place{crc32.ChecksumIEEE([]byte(machine)), crc32.ChecksumIEEE([]byte(boot))}
})

const identityFormat = "%d.%d@%08x.%08x"

// identity names the process in a form that can be stored, and that PulseOf reads.
func (p process) identity() session.Process {
	return session.Process(fmt.Sprintf(identityFormat, p.pid, p.started, here().machine, here().boot))
}

// PulseOf says whether a process still runs, as far as can be known from here.
func PulseOf(identity session.Process) session.Pulse {
	var was process
	var at place
	_, err := fmt.Sscanf(string(identity), identityFormat, &was.pid, &was.started, &at.machine, &at.boot)
	if err != nil || !onThisMachine(at) {
		return session.PulseUnknown
	}
	if at.boot != here().boot {
		return session.PulseGone
	}
	now, found := inspect(was.pid)
	switch {
	case found && now.started == was.started:
		return session.PulseRunning
	case !found && hidden(was.pid):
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
