package agent_test

import (
	"strings"
	"testing"

	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/session"
)

func TestForkedFrom(t *testing.T) {
	for _, c := range []struct {
		kind         session.Kind
		line, parent string
		forked       bool
	}{
		{session.ClaudeCode, "claude --resume a", "", false},
		{session.ClaudeCode, "claude -p --fork-session -r a", "a", true},
		{session.ClaudeCode, "claude --resume=a --fork-session", "a", true},
		{session.ClaudeCode, "claude --resume --fork-session", "", true},
		{session.ClaudeCode, "claude --continue --fork-session", "", true},
		{session.Codex, "codex exec fork a -", "a", true},
		{session.Codex, "codex fork --last", "", true},
		{session.OpenCode, "opencode run --session a --fork", "a", true},
		{session.Gemini, "gemini --resume a", "", false},
	} {
		parent, forked := agent.Of(c.kind).Signs.ForkedFrom(strings.Fields(c.line))
		if parent != c.parent || forked != c.forked {
			t.Errorf("%s: got %q, %t", c.line, parent, forked)
		}
	}
}
