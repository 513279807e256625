package todo

import (
	"time"

	"github.com/tandem/tandem/session"
)

// Link ties a file, or every file that a glob will match, to an issue.
type Link struct {
	Issue ID `json:"issue_id"`
	// Path is relative to the worktree's root, with forward slashes.
	Path string `json:"file_path"`
	// Glob marks a Path that is a pattern.
	Glob bool `json:"glob,omitempty"`
	Role Role `json:"role"`
	// SHA is the SHA-256 of the content when linked, or empty if there was none.
	SHA      string           `json:"linked_sha"`
	At       time.Time        `json:"linked_at"`
	Session  session.ID       `json:"session,omitempty"`
	Worktree session.Worktree `json:"worktree,omitempty"`
}

// Role is what a linked file is to its issue.
type Role string

// The roles.
const (
	RoleImplementation Role = "implementation"
	RoleTest           Role = "test"
	RoleReference      Role = "reference"
	RoleConfig         Role = "config"
)

// ParseRole reads a role as people type it.
func ParseRole(word string) (Role, error) {
	return parseWord("role", word, []Role{RoleImplementation, RoleTest, RoleReference, RoleConfig},
		map[string]Role{"impl": RoleImplementation, "tests": RoleTest, "ref": RoleReference})
}
