package store

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/tandem/tandem/session"
)

// An agent's hooks and MCP server join the forced session that it last used in a
// worktree. A file under run/names says which, so that they need not look through
// every name that its sub-agents have had. There is one for the conversation and
// one for the process, since a caller may know only one of the two.
func (s *Store) namePaths(agent session.Actor, w session.Worktree) []string {
	var paths []string
	for _, known := range []string{agent.Conversation, string(agent.Process)} {
		if known != "" {
			sum := sha256.Sum256(fmt.Appendf(nil, "%s %q %s", agent.Kind, known, w))
			paths = append(paths, s.RunPath("names", fmt.Sprintf("%x", sum[:12])))
		}
	}
	return paths
}

// MarkName notes that a forced session's agent has just used it.
func (s *Store) MarkName(of session.Session) {
	for _, path := range s.namePaths(of.Actor, of.Worktree) {
		if last, _ := os.ReadFile(path); string(last) == of.Forced {
			continue
		}
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), dirMode), os.WriteFile(path, []byte(of.Forced), fileMode)); err != nil {
			s.trace("could not note the session's name", "err", err)
		}
	}
}

// LastName is the forced name that an agent last used in a worktree, or "".
func (s *Store) LastName(agent session.Actor, w session.Worktree) string {
	for _, path := range s.namePaths(agent, w) {
		if name, err := os.ReadFile(path); err == nil {
			return string(name)
		}
	}
	return ""
}
