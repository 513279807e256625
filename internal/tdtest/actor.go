//go:build unix

package tdtest

import (
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"github.com/creack/pty"
)

// Kind is a coding agent, by the name of its process.
type Kind string

// The agents that td knows.
const (
	Claude   Kind = "claude"
	Codex    Kind = "codex"
	Cursor   Kind = "cursor-agent"
	Copilot  Kind = "copilot"
	Gemini   Kind = "gemini"
	OpenCode Kind = "opencode"
)

// terminal is the name of a person's process.
const terminal = "terminal"

// Kinds lists every Kind.
func Kinds() []Kind { return []Kind{Claude, Codex, Cursor, Copilot, Gemini, OpenCode} }

// variables are what an agent sets for the commands that it runs. Without a
// conversation it is like an older release, known only by its process.
func (k Kind) variables(conversation string, pid int) []string {
	var always, inConversation []string
	switch k {
	case Claude:
		always = []string{"CLAUDECODE=1", "CLAUDE_CODE_CHILD_SESSION=1"}
		inConversation = []string{"CLAUDE_CODE_SESSION_ID=" + conversation, "CLAUDE_PID=" + strconv.Itoa(pid)}
	case Codex:
		inConversation = []string{"CODEX_THREAD_ID=" + conversation}
	case Cursor:
		always = []string{"CURSOR_AGENT=1"}
		inConversation = []string{"CURSOR_CONVERSATION_ID=" + conversation}
	case Copilot:
		always = []string{"COPILOT_CLI=1"}
		inConversation = []string{"COPILOT_AGENT_SESSION_ID=" + conversation}
	case Gemini:
		always = []string{"GEMINI_CLI=1"}
	case OpenCode:
		always = []string{"OPENCODE=1"}
		inConversation = []string{"OPENCODE_SESSION_ID=" + conversation}
	}
	if conversation == "" {
		return always
	}
	return append(always, inConversation...)
}

// An actor is a running mock. The program run-as reaches it by name.
type actor struct {
	name    string
	kind    Kind
	process *exec.Cmd
	envFile string
	// held is what must stay open for as long as it runs, such as its terminal.
	held []io.Closer
	// conversation is the one that its commands and hooks belong to.
	conversation string
}

func (w *world) startAgent(name string, kind Kind, conversation string) (*actor, error) {
	a, err := w.start(name, kind, (*exec.Cmd).Start)
	if err != nil {
		return nil, err
	}
	return a, a.converse(conversation)
}

func (w *world) startPerson(name string) (*actor, error) {
	a, err := w.startOn(true, name, terminal, func(*exec.Cmd) {})
	if err != nil {
		return nil, err
	}
	return a, a.converse("")
}

// startOn starts an actor, in a terminal of its own if asked, after prepare has adjusted its command.
func (w *world) startOn(inTerminal bool, name string, kind Kind, prepare func(*exec.Cmd)) (*actor, error) {
	if !inTerminal {
		return w.start(name, kind, func(cmd *exec.Cmd) error {
			prepare(cmd)
			return cmd.Start()
		})
	}
	control, tty, err := pty.Open()
	if err != nil {
		return nil, err
	}
	defer tty.Close()
	a, err := w.start(name, kind, func(cmd *exec.Cmd) error {
		prepare(cmd)
		cmd.Stdout = tty
		cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true, Ctty: 1}
		return cmd.Start()
	})
	if err != nil {
		return nil, err
	}
	a.held = append(a.held, control)
	return a, nil
}

// start hands the mock a socket that is already listening, so nobody has to
// wait for it, and a stdin that closes if the tests die. An empty name is made up.
func (w *world) start(name string, kind Kind, launch func(*exec.Cmd) error) (*actor, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if name == "" {
		name = "actor" + strconv.Itoa(len(w.actors))
	}
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: filepath.Join(w.sockets, name)})
	if err != nil {
		return nil, err
	}
	listener.SetUnlinkOnClose(false)
	defer listener.Close()
	socket, err := listener.File()
	if err != nil {
		return nil, err
	}
	defer socket.Close()

	cmd := exec.Command(filepath.Join(w.programs, "actors", string(kind)))
	cmd.Env = w.env
	cmd.Dir = w.sockets
	cmd.ExtraFiles = []*os.File{socket}
	if _, err := cmd.StdinPipe(); err != nil {
		return nil, err
	}
	if err := launch(cmd); err != nil {
		return nil, err
	}
	w.actors[name] = &actor{name: name, kind: kind, process: cmd, envFile: listener.Addr().String() + ".env"}
	return w.actors[name], nil
}

// converse sets the conversation of the actor's later commands.
func (a *actor) converse(conversation string) error {
	a.conversation = conversation
	variables := a.kind.variables(conversation, a.process.Process.Pid)
	return writeFile(a.envFile, strings.Join(variables, "\n"))
}

// quit returns once the process is gone. Repeating it does nothing.
func (a *actor) quit() {
	_ = a.process.Process.Kill()
	_ = a.process.Wait()
	for _, held := range a.held {
		_ = held.Close()
	}
}
