//go:build unix

package tdtest

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
)

// This file has what real agents do around their commands: hooks, sandboxes and helper processes.

// hookName is the agent's name in `td hook`.
func (k Kind) hookName() string {
	switch k {
	case Claude:
		return "claude-code"
	case Cursor:
		return "cursor"
	default:
		return string(k)
	}
}

// hookPayload is an event of the actor's conversation. Each of the members is NAME=value, and
// file=PATH stands for an edit of that file. A later member overrides an earlier one.
func (a *actor) hookPayload(event string, members ...string) string {
	payload := map[string]any{"hook_event_name": event, "session_id": a.conversation}
	for _, member := range members {
		name, value, _ := strings.Cut(member, "=")
		if name == "file" {
			payload["tool_name"] = "Write"
			payload["tool_input"] = map[string]string{"file_path": value}
		} else {
			payload[name] = value
		}
	}
	encoded, _ := json.Marshal(payload) // it has only strings
	return string(encoded)
}

// Hook has the agent report an event to td. Members are as for the script command `hook`.
func (s Shell) Hook(event string, members ...string) Result {
	s.tb.Helper()
	return s.Stdin(s.actor.hookPayload(event, members...)).TD("hook", s.actor.kind.hookName())
}

// Launch starts a process under any name and with any arguments. It sets no variables for its commands.
func (s Shell) Launch(program string, args ...string) Shell {
	s.tb.Helper()
	a, err := s.world.launch("", launching{program: program, args: args, dir: s.Dir})
	check(s.tb, err)
	s.actor = a
	return s
}

// launching describes a stand-in for one of an agent's processes.
type launching struct {
	program, dir string
	args, env    []string
	terminal     bool
}

func (w *world) launch(name string, how launching) (*actor, error) {
	program := filepath.Join(w.programs, "actors", how.program)
	err := os.Link(filepath.Join(w.programs, "mock"), program)
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	prepare := func(cmd *exec.Cmd) {
		cmd.Args = append(cmd.Args, how.args...)
		cmd.Env = append(cmd.Environ(), append(how.env, "PWD="+how.dir)...)
		cmd.Dir = how.dir
	}
	a, err := w.startOn(how.terminal, name, Kind(how.program), prepare)
	if err != nil {
		return nil, err
	}
	return a, writeFile(a.envFile, strings.Join(how.env, "\n"))
}

// canSandbox reports whether this user may make the namespaces that the program `sandboxed` needs.
var canSandbox = sync.OnceValue(func() bool {
	dir, err := buildOnce()
	return err == nil && exec.Command(filepath.Join(dir, "sandboxed"), "true").Run() == nil
})

func condition(name string) (bool, error) {
	if name != "sandbox" {
		return false, errors.New("unknown condition " + name)
	}
	return canSandbox(), nil
}
