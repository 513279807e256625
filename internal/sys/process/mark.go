package process

import (
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"github.com/tandem/tandem/internal/sys/proctable"
)

// MarkPrefix starts the name of each variable that marks a tree of processes.
const MarkPrefix = "TD_TREE_"

// A mark is a variable that a child's processes inherit. Each child's has a name of its own, so a tree that is
// started inside another has both. The mark is all that is kept: no file can be lost, or name a process that has
// since given its id to another.
type mark struct {
	// owner is the process that is to end the tree. Only its id and its start are known.
	owner   proctable.Process
	serial  uint64
	project string
}

const markFormat = MarkPrefix + "%d_%d_%x=%s"

func newMark(project string) mark {
	self, _ := proctable.Inspect(os.Getpid())
	owner := proctable.Process{PID: self.PID, Started: self.Started}
	return mark{owner: owner, serial: rand.Uint64(), project: project}
}

// String is the mark as an entry of an environment.
func (m mark) String() string {
	return fmt.Sprintf(markFormat, m.owner.PID, m.owner.Started, m.serial, m.project)
}

// marksOf reads the marks that a process was started with.
func marksOf(pid int) []mark {
	var marks []mark
	for _, entry := range proctable.Environ(pid) {
		if !strings.HasPrefix(entry, MarkPrefix) {
			continue
		}
		var m mark
		if _, err := fmt.Sscanf(entry, markFormat, &m.owner.PID, &m.owner.Started, &m.serial, &m.project); err == nil {
			marks = append(marks, m)
		}
	}
	return marks
}

// projectKey names a directory as it is seen from here. A container has process ids of its own, so from outside
// it a live owner would look dead. It therefore gets another key for the same path.
func projectKey(dir string) string {
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	namespace, _ := os.Readlink("/proc/self/ns/pid") // Only Linux has one.
	sum := sha256.Sum256([]byte(dir + "\x00" + namespace))
	return fmt.Sprintf("%x", sum[:8])
}
