package supervise

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/tandem/tandem/internal/sys/process"
	"github.com/tandem/tandem/internal/text"
)

// notifyTimeLimit ends a run.notify command that hangs.
const notifyTimeLimit = 30 * time.Second

// notifier runs the run.notify command for one event after another, and never makes the run wait until its end.
type notifier struct {
	group  *process.Group
	script string
	dir    string
	env    []string
	// last delivers the first failure so far, once every event that has been sent is dealt with.
	last chan error
}

func startNotifier(group *process.Group, script string, cfg Config) *notifier {
	dir := cmp.Or(cfg.Project.Root(), cfg.Project.StoreDir())
	n := &notifier{group: group, script: script, dir: dir, env: cfg.Env, last: make(chan error, 1)}
	n.last <- nil
	return n
}

func (n *notifier) send(event Event) {
	if n.script == "" {
		return
	}
	previous, done := n.last, make(chan error, 1)
	n.last = done
	go func() {
		earlier := <-previous
		done <- cmp.Or(earlier, n.run(event))
	}()
}

// finish waits for the commands that are left, or for Ctrl-C, and returns the first failure. It waits on after another
// signal, since a closing terminal sends several and whoever walked away should still hear of the end.
func (n *notifier) finish(signals <-chan os.Signal) error {
	for {
		select {
		case err := <-n.last:
			return err
		case received := <-signals:
			if received == os.Interrupt {
				return nil
			}
		}
	}
}

// run passes the event in the environment and on stdin, so that an agent's words never become part of the command.
func (n *notifier) run(event Event) error {
	encoded, err := json.Marshal(event)
	if err != nil {
		return err
	}
	const longestVariable = 8000
	env := slices.Concat(n.env, []string{
		"TD_EVENT=" + string(event.Kind),
		"TD_ISSUE=" + string(event.Issue),
		"TD_MESSAGE=" + text.Clip(text.Safe(event.Message), longestVariable),
	})
	tail := &process.Tail{Limit: 500}
	spec := process.Spec{Script: n.script, Dir: n.dir, Env: env, Input: string(encoded) + "\n", Stdout: tail}
	child, err := n.group.Start(spec)
	if err != nil {
		return fmt.Errorf("run.notify did not start: %w", err)
	}
	select {
	case <-child.Done():
	case <-time.After(notifyTimeLimit):
		child.End()
	}
	if child.Status() != 0 {
		return fmt.Errorf("run.notify failed with status %d: %s", child.Status(), strings.TrimSpace(tail.String()))
	}
	return nil
}
