// Package commithook puts the lock guard into git's pre-commit hook, and finds the
// worktrees where it does not run.
package commithook
