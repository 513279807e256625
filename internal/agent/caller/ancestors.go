package caller

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/internal/sys/proctable"
	"github.com/tandem/tandem/session"
)

// namedProcess is a process, with what it may be known as.
type namedProcess struct {
	process
	// names are its own name and, under an interpreter, those of the command and its script.
	names []string
	// script is the path of that script.
	script string
}

// named finds the names of a process. For `node /usr/lib/gemini.js` they include "gemini".
func named(p process) namedProcess {
	n := namedProcess{process: p, names: []string{agent.ProgramName(p.Name)}}
	if !mayBeInterpreter(p.Name) {
		return n
	}
	words := slices.DeleteFunc(proctable.Arguments(p.PID), func(word string) bool { return strings.HasPrefix(word, "-") })
	for _, word := range words[:min(len(words), 2)] {
		n.names = append(n.names, agent.ProgramName(word))
		n.script = word
	}
	return n
}

// mayBeInterpreter reports whether a process's name says nothing of the program that it
// runs. Node renames its main thread, and Claude Code's file is named by its version.
func mayBeInterpreter(name string) bool {
	isVersion := strings.Trim(name, "0123456789.") == ""
	isRuntime := strings.HasPrefix(name, "node") || slices.Contains([]string{"bun", "deno", "MainThread"}, name)
	return isVersion || isRuntime
}

func (p namedProcess) goesBy(names []string) bool {
	return slices.ContainsFunc(p.names, func(name string) bool { return slices.Contains(names, name) })
}

// runs reports whether the process is an agent's own program.
func (p namedProcess) runs(signs agent.Signs) bool {
	if signs.InstallDir != "" && strings.Contains(p.script, "/"+signs.InstallDir+"/") {
		return true
	}
	return p.goesBy(signs.Programs) && !p.isSandbox(signs)
}

func (p namedProcess) isSandbox(signs agent.Signs) bool {
	return signs.SandboxProgram != "" && slices.ContainsFunc(proctable.Arguments(p.PID), func(argument string) bool {
		return filepath.Base(argument) == signs.SandboxProgram
	})
}

func (p namedProcess) isEditor(signs agent.Signs) bool {
	name := p.names[0]
	return signs.Editor != "" && (name == signs.Editor || strings.HasPrefix(name, signs.Editor+" "))
}

// ancestors are a process's parent, its parent's parent, and so on.
type ancestors []namedProcess

const maxAncestors = 64

func ancestorsOf(p process) ancestors {
	var line ancestors
	for range maxAncestors {
		parent, ok := inspect(p.Parent)
		if !ok {
			break
		}
		line = append(line, named(parent))
		p = parent
	}
	return line
}

// below leaves out a process and all that are above it. It changes nothing if that process is no ancestor.
func (line ancestors) below(top session.Process) ancestors {
	if top == "" {
		return line
	}
	for i, p := range line {
		if p.identity() == top {
			return line[:i]
		}
	}
	return line
}

// agentProcess is a running agent. Its zero value is no agent.
type agentProcess struct {
	process
	agent agent.Agent
}

// nearestAgent finds the closest ancestor that is an agent. It passes over an editor such as Cursor if the
// caller has a terminal, since a person may be typing in that.
func (line ancestors) nearestAgent(inTerminal bool) agentProcess {
	known := agent.ByEvidence()
	for i, p := range line {
		for _, a := range known {
			if p.runs(a.Signs) {
				return agentProcess{p.process, a}
			}
			if p.isEditor(a.Signs) && !inTerminal {
				return agentProcess{line[i:].mainProcessOfEditor(a.Signs), a}
			}
		}
	}
	return agentProcess{}
}

// mainProcessOfEditor climbs from one of an editor's processes, the first in the line, to the one
// that started them all. Its shells, its hooks and its MCP servers each hang from a different helper.
func (line ancestors) mainProcessOfEditor(signs agent.Signs) process {
	top := 0
	for top+1 < len(line) && line[top+1].isEditor(signs) {
		top++
	}
	return line[top].process
}
