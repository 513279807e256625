package agent

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"time"

	"github.com/tandem/tandem/session"
)

// ServerName is the name of Tandem's MCP server in every agent's settings.
// It has no underscore, which Gemini CLI would take for the end of the name.
const ServerName = "tandem"

// Location says whose settings are meant, the user's or the project's, and has what is needed to find them.
type Location struct {
	// ForUser picks the user's settings, which serve every project, over this project's.
	ForUser bool
	// Root is the top of the current worktree.
	Root string
	// Store is the project's .todos directory, which is in the main worktree.
	Store  string
	Getenv func(string) string
	Exists func(path string) bool
}

// Home is the user's home directory. It is empty if the environment names none.
func (l Location) Home() string { return cmp.Or(l.Getenv("HOME"), l.Getenv("USERPROFILE")) }

// UserDir is the directory that the variable names, or else the given one under the user's home.
func (l Location) UserDir(variable, underHome string) string {
	return cmp.Or(l.Getenv(variable), filepath.Join(l.Home(), underHome))
}

// pick chooses between a path in the project, relative to its root, and a path of the user's.
func (l Location) pick(project, user string) string {
	if l.ForUser {
		return user
	}
	return filepath.Join(l.Root, project)
}

// existingOr returns the preferred path if there is a file there, and otherwise the other.
func (l Location) existingOr(preferred, otherwise string) string {
	if l.Exists(preferred) {
		return preferred
	}
	return otherwise
}

// Wiring is what `td setup` keeps in one agent's settings at one location. Its paths are absolute.
type Wiring struct {
	// Dir is a directory that only this agent uses. If it exists, the agent is taken to be in use.
	Dir          string
	Hooks        HookFile
	Server       Server
	Instructions Instructions
	// StatusLine says that the file of the hooks also takes a status line.
	StatusLine bool
	// PluginList is the key, in the file of the hooks, under which Tandem's plugin may be switched on.
	PluginList string
	// Trust lists the steps that the user must take before the agent loads any of this.
	Trust []string
	// Rights are what `--permissions` adds.
	Rights Rights
}

// HookFile is where an agent reads its hooks, and in what form.
type HookFile struct {
	Path string
	// LocalPath is a second file with the same form, which people do not commit.
	LocalPath string
	// Flat means that an event lists its handlers directly, in a file that states its version.
	// Otherwise an event lists groups, each with a matcher and handlers.
	Flat bool
	// TimeoutKey and TimeoutUnit say how a handler states its timeout. The defaults are "timeout" and seconds.
	TimeoutKey  string
	TimeoutUnit time.Duration
	// FailOpen makes the edit hook succeed where td is not installed. Copilot denies an edit when a
	// hook fails, so the settings that it reads would otherwise stop a teammate who has no td.
	FailOpen bool
	// Script is the source of a plugin, for an agent that has no command hooks. The whole file is
	// then Tandem's. Its line `const events = [];` is filled in with the events to pass on.
	Script string
	// ReleasedScript is the checksum of the script that was installed before scripts carried their own.
	ReleasedScript string
}

// Server is the entry that starts Tandem's MCP server.
type Server struct {
	// Path is a TOML file if its name says so, and otherwise JSON.
	Path string
	// Section is the key under which the servers are listed by name.
	Section string
	Members []Member
	// Schema is the "$schema" that the agent writes into the file at start-up if it finds none.
	// Set-up writes it first, or every worktree in which the agent runs would turn dirty.
	Schema string
}

// Member is one setting of a server. Its values are JSON, which for these types is TOML too.
type Member struct {
	Key, Value string
	// Former is the value that an earlier set-up wrote, and that is to be upgraded.
	Former string
}

// Instructions is the file that an agent reads at the start of every conversation.
type Instructions struct {
	// Path is empty if the agent reads none at this location.
	Path string
	// Imports says that a line "@AGENTS.md" in the file makes the agent read that one too.
	Imports bool
	// Fallback is a file that the agent reads only as long as Path does not exist.
	Fallback string
}

// serverCommand is the usual way to start the server: a program and a list of arguments.
func serverCommand(kind session.Kind, more ...string) []Member {
	args := append([]string{"mcp", "--host", string(kind)}, more...)
	return []Member{
		{Key: "command", Value: `"td"`},
		{Key: "args", Value: jsonOf(args), Former: `["mcp"]`},
	}
}

func jsonOf[T string | []string](value T) string {
	encoded, _ := json.Marshal(value) // Strings always encode.
	return string(encoded)
}
