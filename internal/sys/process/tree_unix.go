//go:build unix

package process

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/tandem/tandem/internal/sys/proctable"
)

const (
	// grace is how long a process has between SIGTERM and SIGKILL. Codex takes two seconds to clean up.
	grace = 3 * time.Second
	// killRounds is how often SIGKILL is sent before a process is given up, such as one that runs as another user.
	killRounds = 50
	// keeperName is what a keeper is called in the process table.
	keeperName = "td-keeper"
)

// A tree is a command and the processes that descend from it.
//
// On Linux a keeper stands above the command, and every process of the tree stays its descendant. Without one, as
// on macOS, a process is lost if it does three things: it leaves the session, clears its environment, and loses its
// parent. On no system does a tree include what a service starts on its behalf, such as a container.
type tree struct {
	pid int
	// wait returns the command's exit status.
	wait func() int
	// empty is closed if a keeper has seen the last process go, which saves reading the process table.
	empty chan struct{}

	marked func(proctable.Process) bool
	mu     sync.Mutex
	known  []proctable.Process
}

// newTree describes the tree that grows from processes that have just been started.
func newTree(m mark, roots ...int) *tree {
	t := &tree{marked: func(p proctable.Process) bool {
		return p.Started >= m.owner.Started && slices.Contains(marksOf(p.PID), m)
	}}
	for _, pid := range roots {
		root, found := proctable.Inspect(pid)
		if !found {
			// It has exited already, but its session may have other members.
			root = proctable.Process{PID: pid, Started: m.owner.Started}
		}
		t.known = append(t.known, root)
	}
	return t
}

// startUnkept starts a command with no keeper.
func startUnkept(cmd *exec.Cmd, m mark) (*tree, error) {
	isolate(cmd)
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	t := newTree(m, cmd.Process.Pid)
	t.pid = cmd.Process.Pid
	t.wait = func() int {
		_ = cmd.Wait() // The status says how it went.
		// Its session is noted at once, before the id that names it can go to another process.
		t.members()
		status, _ := cmd.ProcessState.Sys().(syscall.WaitStatus)
		return shellStatus(status)
	}
	return t, nil
}

// shellStatus is an exit status as a shell reports it.
func shellStatus(status syscall.WaitStatus) int {
	if status.Signaled() {
		return 128 + int(status.Signal())
	}
	return status.ExitStatus()
}

// members finds the tree's processes. It remembers them, since some may be known only by a parent that is ending.
func (t *tree) members() []proctable.Process {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.known = family(proctable.All(), t.known, t.marked)
	return t.known
}

// end sends SIGTERM to every process of the tree, and then SIGKILL to those that remain or have appeared since.
func (t *tree) end() error {
	// Usually the command has left nothing, and its keeper is just leaving too.
	if t.emptiesWithin(20 * time.Millisecond) {
		return nil
	}
	members := t.members()
	// A stopped process acts on SIGTERM only once it runs.
	signalAll(members, syscall.SIGTERM, syscall.SIGCONT)

	deadline := time.Now().Add(grace)
	for rounds := 0; len(members) > 0; {
		if time.Now().After(deadline) {
			if rounds == killRounds {
				return fmt.Errorf("could not end %s", describe(members))
			}
			rounds++
			// A keeper leaves by itself after the last of its tree. Until then it holds on to any that are forking.
			signalAll(slices.DeleteFunc(slices.Clone(members), isKeeper), syscall.SIGKILL)
		}
		if t.emptiesWithin(100 * time.Millisecond) {
			return nil
		}
		members = t.members()
	}
	return nil
}

func (t *tree) emptiesWithin(limit time.Duration) bool {
	select {
	case <-t.empty:
		return true
	case <-time.After(limit):
		return false
	}
}

func isKeeper(p proctable.Process) bool { return p.Name == keeperName }

func describe(processes []proctable.Process) string {
	names := make([]string, len(processes))
	for i, p := range processes {
		names[i] = fmt.Sprintf("%s (%d)", p.Name, p.PID)
	}
	return strings.Join(names, ", ")
}

// signalAll signals processes that are still the ones that were seen. On Linux the handle holds on to
// one process, so its id cannot pass to another between the check and the signal.
func signalAll(processes []proctable.Process, signals ...syscall.Signal) {
	for _, p := range processes {
		handle, err := os.FindProcess(p.PID)
		if err != nil {
			continue
		}
		if p.Running() {
			for _, signal := range signals {
				_ = handle.Signal(signal) // It may have just exited.
			}
		}
		_ = handle.Release()
	}
}

// endMarked ends the processes that have a mark, and their descendants.
func endMarked(m mark) error { return newTree(m).end() }

// EndOrphans ends what is left of the groups that worked on a project and whose process was killed. It returns how
// many processes it found. The children of a group whose process still runs are left alone.
func EndOrphans(dir string) (int, error) {
	project := projectKey(dir)
	// If this process is itself such an orphan, ending that tree would end it too.
	own := marksOf(os.Getpid())
	abandoned := func(m mark) bool { return m.project == project && !slices.Contains(own, m) && !m.owner.Running() }
	orphans := &tree{marked: func(p proctable.Process) bool { return slices.ContainsFunc(marksOf(p.PID), abandoned) }}

	found := slices.Clone(orphans.members())
	if len(found) == 0 {
		return 0, nil
	}
	return len(slices.DeleteFunc(found, isKeeper)), orphans.end()
}
