// Package host is the one definition of the agents that call Tandem's hooks and
// of the events each must be subscribed to. The installer, the plugin and the
// hook that answers all read it, so they cannot drift apart.
package host

import (
	"slices"
	"strings"
	"time"

	"github.com/tandem/tandem/internal/fault"
)

// Host is a coding agent's program, by the name that `td hook` and `td setup` take.
type Host string

// The hosts.
const (
	ClaudeCode Host = "claude-code"
	Codex      Host = "codex"
	Cursor     Host = "cursor"
	Gemini     Host = "gemini"
	Copilot    Host = "copilot"
	OpenCode   Host = "opencode"
)

// Timeout is how long a host is asked to wait for a hook.
const Timeout = 10 * time.Second

// All lists the hosts.
func All() []Host {
	return []Host{ClaudeCode, Codex, Cursor, Gemini, Copilot, OpenCode}
}

// Names lists the hosts' names.
func Names() []string {
	var names []string
	for _, h := range All() {
		names = append(names, string(h))
	}
	return names
}

// Parse finds a host by name.
func Parse(name string) (Host, error) {
	if h := Host(strings.ToLower(name)); slices.Contains(All(), h) {
		return h, nil
	}
	return "", fault.New(fault.Usage, "unknown agent %q", name).
		WithHint("the agents are %s", strings.Join(Names(), ", "))
}
