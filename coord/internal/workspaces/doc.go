// Package workspaces makes, lists and prunes worktrees, and reserves issues for them.
package workspaces
