// Package forecast says which worktrees will conflict with each other or with their base.
package forecast
