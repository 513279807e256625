// Package caller finds out which agent, terminal or script runs this process,
// from its environment and its ancestors, and which session is therefore its own.
// It starts no process.
package caller

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/tandem/tandem/session"
)

// agent is how one kind of coding agent shows itself.
type agent struct {
	kind     session.Kind
	programs []string
	// markers are the variables that it sets for its commands. The two named
	// below count as markers too.
	markers      []string
	conversation string
	pid          string
}

// Claude Code comes last, since other agents set its variables too.
func agents() []agent {
	return []agent{
		{session.Codex, []string{"codex"}, []string{"CODEX_SANDBOX", "CODEX_CI"}, "CODEX_THREAD_ID", ""},
		{session.Cursor, []string{"cursor-agent"}, []string{"CURSOR_AGENT"}, "CURSOR_CONVERSATION_ID", ""},
		{session.Copilot, []string{"copilot"}, []string{"COPILOT_CLI"}, "COPILOT_AGENT_SESSION_ID", ""},
		{session.Gemini, []string{"gemini"}, []string{"GEMINI_CLI"}, "", ""},
		{session.OpenCode, []string{"opencode"}, []string{"OPENCODE"}, "", "OPENCODE_PID"},
		{session.ClaudeCode, []string{"claude", "claude-code"}, []string{"CLAUDE_CODE_CHILD_SESSION"}, "CLAUDE_CODE_SESSION_ID", "CLAUDE_PID"},
	}
}

// Env is a process's environment, as NAME=value.
type Env []string

// Get returns a variable's value. As for a new process, the last setting wins.
func (e Env) Get(name string) string {
	for _, pair := range slices.Backward(e) {
		if len(pair) > len(name) && pair[len(name)] == '=' && name != "" && pair[:len(name)] == name {
			return pair[len(name)+1:]
		}
	}
	return ""
}

// marks is the agent's variables as env has them, or "" if it has none.
func (a agent) marks(env Env) string {
	var marks strings.Builder
	for _, name := range append([]string{a.conversation, a.pid}, a.markers...) {
		if value := env.Get(name); value != "" {
			marks.WriteString(name + "=" + value + "\n")
		}
	}
	if kind, _, _ := strings.Cut(env.Get("AI_AGENT"), "_"); kind == string(a.kind) {
		marks.WriteString("AI_AGENT")
	}
	return marks.String()
}

// Detect says who runs this process. A hook, which is told its host and its
// conversation, passes them as told; anyone else passes the zero Actor.
func Detect(env Env, told session.Actor) session.Actor {
	self, _ := inspect(os.Getpid())
	ancestor, nearest := nearestAgent(self)
	who := innermost(env, ancestor, nearest)
	if told.Kind != "" {
		who = agentOf(told.Kind)
	}
	if who.kind == "" {
		return notAnAgent(env, self)
	}

	actor := session.Actor{Kind: who.kind, Conversation: env.Get(who.conversation)}
	// An id that only hooks see would part them from their agent's shells.
	if told.Conversation != "" && who.conversation != "" {
		actor.Conversation = told.Conversation
	}
	if pid, err := strconv.Atoi(env.Get(who.pid)); err == nil {
		if given, ok := inspect(pid); ok {
			actor.Process = given.identity()
		}
	} else if nearest.kind == who.kind {
		actor.Process = ancestor.identity()
	}
	return actor
}

func agentOf(kind session.Kind) agent {
	for _, a := range agents() {
		if a.kind == kind {
			return a
		}
	}
	return agent{}
}

// innermost picks among agents that launched one another, whose variables all
// reach us. Those that the nearest agent process had already came from further out.
func innermost(env Env, ancestor process, nearest agent) agent {
	for _, a := range agents() {
		marks := a.marks(env)
		if marks != "" && a.kind != nearest.kind && (nearest.kind == "" || a.marks(environOf(ancestor.pid)) != marks) {
			return a
		}
	}
	return nearest
}

func notAnAgent(env Env, self process) session.Actor {
	actor := session.Actor{Kind: session.Script}
	switch {
	case self.terminal:
		actor.Kind = session.Terminal
	case env.Get("CLAUDECODE") != "":
		// Alone it proves nothing, as editors set it in terminals that people use.
		return session.Actor{Kind: session.ClaudeCode}
	}
	if leader, ok := inspect(self.leader); ok {
		actor.Process = leader.identity()
	}
	return actor
}

const maxAncestors = 64

func nearestAgent(p process) (process, agent) {
	known := agents()
	terminal := p.terminal
	for range maxAncestors {
		var ok bool
		if p, ok = inspect(p.parent); !ok {
			break
		}
		for _, name := range p.names() {
			// The editor is also called cursor, and people use its terminals.
			if name == "cursor" && !terminal {
				return p, agentOf(session.Cursor)
			}
			if i := slices.IndexFunc(known, func(a agent) bool { return slices.Contains(a.programs, name) }); i >= 0 && !p.isSandbox() {
				return p, known[i]
			}
		}
	}
	return process{}, agent{}
}

// isSandbox spots Codex running its own program again to confine one command. That
// process ends with the command, and says nothing of whether the agent lives.
func (p process) isSandbox() bool {
	return p.name == "codex" && slices.ContainsFunc(argumentsOf(p.pid), func(arg string) bool {
		return filepath.Base(arg) == "codex-linux-sandbox"
	})
}

// names lists what the process may be known as: its own name and, under an
// interpreter, that of its script.
func (p process) names() []string {
	names := []string{programName(p.name)}
	// Node renames its main thread, and Claude Code's file is named by its version.
	if strings.HasPrefix(p.name, "node") || slices.Contains([]string{"bun", "deno", "MainThread"}, p.name) ||
		strings.Trim(p.name, "0123456789.") == "" {
		for _, arg := range argumentsOf(p.pid) {
			if !strings.HasPrefix(arg, "-") && len(names) < 3 {
				names = append(names, programName(arg))
			}
		}
	}
	return names
}

func programName(path string) string {
	name := strings.TrimPrefix(filepath.Base(path), ".")
	for _, ext := range []string{".exe", ".js", ".mjs"} {
		name = strings.TrimSuffix(name, ext)
	}
	return name
}
