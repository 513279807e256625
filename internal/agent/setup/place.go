// Package setup wires coding agents to Tandem through their own settings files:
// the MCP server, the hooks, a block of instructions, the status line and permissions.
// What each agent takes is described in package agent; this package edits the files.
package setup

import (
	"os/exec"
	"slices"
	"strings"

	"github.com/tandem/tandem/internal/agent"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/sys/disk"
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
	scope := Scope(strings.ToLower(name))
	if scope == Project || scope == User {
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
	var found []session.Kind
	for _, a := range agent.All() {
		project, user := p.wiring(a, Project), p.wiring(a, User)
		settings := []string{project.Dir, user.Dir, project.Hooks.Path, project.Server.Path}
		if slices.ContainsFunc(settings, disk.Exists) || isInstalled(a) {
			found = append(found, a.Kind)
		}
	}
	return found
}

func isInstalled(a agent.Agent) bool {
	_, err := exec.LookPath(a.Signs.Programs[0])
	return err == nil
}

// ClaudeDir is where Claude Code keeps the user's settings and transcripts.
func (p Place) ClaudeDir() string { return p.wiring(agent.Of(session.ClaudeCode), User).Dir }

func (p Place) wiring(a agent.Agent, scope Scope) agent.Wiring { return a.Wire(p.location(scope)) }

func (p Place) location(scope Scope) agent.Location {
	return agent.Location{ForUser: scope == User, Root: p.Root, Store: p.Store, Getenv: p.Getenv, Exists: disk.Exists}
}

func (p Place) home() string { return p.location(User).Home() }
