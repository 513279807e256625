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

	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/session"
)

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

// marksOf is the agent's variables as env has them, or "" if it has none.
func marksOf(a agent.Agent, env Env) string {
	var marks strings.Builder
	for _, name := range a.Signs.Variables() {
		if value := env.Get(name); value != "" {
			marks.WriteString(name + "=" + value + "\n")
		}
	}
	if kind, _, _ := strings.Cut(env.Get("AI_AGENT"), "_"); kind == string(a.Kind) {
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
		who = agent.Of(told.Kind)
	}
	if who.Kind == "" {
		return notAnAgent(env, self)
	}

	actor := session.Actor{Kind: who.Kind, Conversation: env.Get(who.Signs.Conversation)}
	// An id that only hooks see would part them from their agent's shells.
	if told.Conversation != "" && who.Signs.Conversation != "" {
		actor.Conversation = told.Conversation
	}
	if pid, err := strconv.Atoi(env.Get(who.Signs.PID)); err == nil {
		if given, ok := inspect(pid); ok {
			actor.Process = given.identity()
		}
	} else if nearest.Kind == who.Kind {
		actor.Process = ancestor.identity()
	}
	return actor
}

// innermost picks among agents that launched one another, whose variables all
// reach us. Those that the nearest agent process had already came from further out.
func innermost(env Env, ancestor process, nearest agent.Agent) agent.Agent {
	for _, a := range agent.ByEvidence() {
		marks := marksOf(a, env)
		if marks != "" && a.Kind != nearest.Kind && (nearest.Kind == "" || marksOf(a, environOf(ancestor.pid)) != marks) {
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

func nearestAgent(p process) (process, agent.Agent) {
	known := agent.ByEvidence()
	terminal := p.terminal
	for range maxAncestors {
		var ok bool
		if p, ok = inspect(p.parent); !ok {
			break
		}
		for _, name := range p.names() {
			// The editor is also called cursor, and people use its terminals.
			if name == "cursor" && !terminal {
				return p, agent.Of(session.Cursor)
			}
			if i := slices.IndexFunc(known, func(a agent.Agent) bool { return slices.Contains(a.Signs.Programs, name) }); i >= 0 && !p.isSandbox() {
				return p, known[i]
			}
		}
	}
	return process{}, agent.Agent{}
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
	names := []string{agent.ProgramName(p.name)}
	// Node renames its main thread, and Claude Code's file is named by its version.
	if strings.HasPrefix(p.name, "node") || slices.Contains([]string{"bun", "deno", "MainThread"}, p.name) ||
		strings.Trim(p.name, "0123456789.") == "" {
		for _, arg := range argumentsOf(p.pid) {
			if !strings.HasPrefix(arg, "-") && len(names) < 3 {
				names = append(names, agent.ProgramName(arg))
			}
		}
	}
	return names
}
