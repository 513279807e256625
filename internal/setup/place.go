// Package setup wires coding agents to Tandem through their own settings files:
// the MCP server, the hooks, a block of instructions and the status line.
package setup

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/session"
)

// Scope says whose settings are meant.
type Scope string

// The scopes.
const (
	Project Scope = "project"
	User    Scope = "user"
)

// ParseScope reads a scope's name.
func ParseScope(name string) (Scope, error) {
	if scope := Scope(strings.ToLower(name)); scope == Project || scope == User {
		return scope, nil
	}
	return "", fault.New(fault.Usage, "unknown scope %q", name).WithHint("use --scope project or --scope user")
}

// Place is where the settings of one user and one project are.
type Place struct {
	// Root is the top of the current worktree.
	Root string
	// Store is the project's .todos directory, which need not exist yet.
	Store  string
	Getenv func(string) string
}

// Found lists the agents that are installed, or that this user or project has settings for.
func (p Place) Found() []session.Kind {
	return slices.DeleteFunc(agent.Kinds(), func(h session.Kind) bool {
		project, user := p.files(h, Project), p.files(h, User)
		_, err := exec.LookPath(project.program)
		return err != nil && !exists(project.dir) && !exists(user.dir) && !exists(project.hooks) && !exists(project.servers)
	})
}

// files are the paths at which an agent looks, in one scope.
type files struct {
	program      string
	dir          string // a directory that only this agent uses
	hooks        string
	servers      string
	instructions string // empty if the agent reads none here
}

func (p Place) files(h session.Kind, scope Scope) files {
	var f files
	// within picks the agent's directory, and returns a function that names files in it.
	within := func(program, project, user string) func(...string) string {
		f.program, f.dir = program, user
		if scope == Project {
			f.dir = filepath.Join(p.Root, project)
		}
		return func(names ...string) string { return filepath.Join(f.dir, filepath.Join(names...)) }
	}
	pick := func(project, user string) string {
		if scope == Project {
			return filepath.Join(p.Root, project)
		}
		return user
	}
	switch h {
	case session.ClaudeCode:
		in := within("claude", ".claude", p.ClaudeDir())
		f.hooks = in("settings.json")
		f.servers = pick(".mcp.json", filepath.Join(p.dir("CLAUDE_CONFIG_DIR"), ".claude.json"))
		f.instructions = pick("CLAUDE.md", in("CLAUDE.md"))
	case session.Codex:
		in := within("codex", ".codex", p.dir("CODEX_HOME", ".codex"))
		f.hooks, f.servers = in("hooks.json"), in("config.toml")
		f.instructions = existingOr(pick("AGENTS.override.md", in("AGENTS.override.md")), pick("AGENTS.md", in("AGENTS.md")))
	case session.Cursor:
		in := within("cursor-agent", ".cursor", filepath.Join(p.home(), ".cursor"))
		f.hooks, f.servers, f.instructions = in("hooks.json"), in("mcp.json"), pick("AGENTS.md", "")
	case session.Gemini:
		in := within("gemini", ".gemini", filepath.Join(p.dir("GEMINI_CLI_HOME"), ".gemini"))
		f.hooks, f.servers, f.instructions = in("settings.json"), in("settings.json"), pick("GEMINI.md", in("GEMINI.md"))
	case session.Copilot:
		in := within("copilot", ".github/copilot", p.dir("COPILOT_HOME", ".copilot"))
		f.hooks = pick(".github/hooks/tandem.json", in("hooks", "tandem.json"))
		f.servers = pick(".github/mcp.json", in("mcp-config.json"))
		f.instructions = pick(".github/copilot-instructions.md", in("copilot-instructions.md"))
	case session.OpenCode:
		in := within("opencode", ".opencode", filepath.Join(p.configDir(), "opencode"))
		f.hooks = in("plugins", "tandem.js")
		f.servers = existingOr(pick("opencode.jsonc", in("opencode.jsonc")), pick("opencode.json", in("opencode.json")))
		f.instructions = pick("AGENTS.md", in("AGENTS.md"))
	}
	return f
}

// ClaudeDir is where Claude Code keeps the user's settings and transcripts.
func (p Place) ClaudeDir() string { return p.dir("CLAUDE_CONFIG_DIR", ".claude") }

func (p Place) localClaudeSettings() string {
	return filepath.Join(p.Root, ".claude", "settings.local.json")
}

func (p Place) home() string { return cmp.Or(p.Getenv("HOME"), p.Getenv("USERPROFILE")) }

func (p Place) configDir() string { return p.dir("XDG_CONFIG_HOME", ".config") }

// dir is the directory that the variable names, or else the one under the user's home.
func (p Place) dir(variable string, underHome ...string) string {
	return cmp.Or(p.Getenv(variable), filepath.Join(p.home(), filepath.Join(underHome...)))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func existingOr(preferred, otherwise string) string {
	if exists(preferred) {
		return preferred
	}
	return otherwise
}
