package caller

import (
	"slices"

	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/internal/sys/disk"
	"github.com/tandem/tandem/internal/sys/proctable"
	"github.com/tandem/tandem/session"
)

// Terminals finds an agent's interactive processes that work in a directory, each with its
// TD_SESSION_ID. It reads the whole process table, so it is for the start of a conversation only.
func Terminals(kind session.Kind, dir string) map[session.Process]string {
	signs := agent.Of(kind).Signs
	var found []process
	for _, pid := range proctable.IDs() {
		p, ok := inspect(pid)
		if !ok || !p.Terminal {
			continue
		}
		if named(p).runs(signs) && usesServer(signs, proctable.Arguments(pid)) {
			found = append(found, p)
		}
	}

	terminals := map[session.Process]string{}
	for _, p := range found {
		// A package manager's script starts the real program, and both go by the agent's name.
		isWrapper := slices.ContainsFunc(found, func(child process) bool { return child.Parent == p.PID })
		workDir := signs.WorkDir(proctable.Directory(p.PID), proctable.Arguments(p.PID))
		if !isWrapper && disk.SameFile(workDir, dir) {
			terminals[p.identity()] = forcedName(proctable.Environ(p.PID))
		}
	}
	return terminals
}

func usesServer(signs agent.Signs, arguments []string) bool {
	return !slices.ContainsFunc(arguments, func(word string) bool { return slices.Contains(signs.NotTerminal, word) })
}
