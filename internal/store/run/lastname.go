package run

import (
	"fmt"
	"os"

	"github.com/tandem/tandem/session"
)

// namePaths names the files that say which forced session (TD_SESSION_ID) an agent last used in a worktree. Its hooks
// and MCP server join that session, and would otherwise have to look through every name that its sub-agents have had.
// There is a file for the conversation and one for the process, since a caller may know only one of the two.
func (f *Files) namePaths(agent session.Actor, w session.Worktree) []string {
	var paths []string
	for _, known := range []string{agent.Conversation, string(agent.Process)} {
		if known != "" {
			paths = append(paths, f.hashedPath("names", fmt.Sprintf("%s %q %s", agent.Kind, known, w)))
		}
	}
	return paths
}

// MarkName notes that a forced session's agent has just used it.
func (f *Files) MarkName(of session.Session) {
	for _, path := range f.namePaths(of.Actor, of.Worktree) {
		if err := f.write(path, []byte(of.Forced)); err != nil {
			f.dirs.Trace("could not note the session's name", "err", err)
		}
	}
}

// LastName is the forced name that an agent last used in a worktree, or "".
func (f *Files) LastName(agent session.Actor, w session.Worktree) string {
	for _, path := range f.namePaths(agent, w) {
		if name, err := os.ReadFile(path); err == nil {
			return string(name)
		}
	}
	return ""
}
