// Package hooks does for an agent what it would forget to do: it briefs it, checks and
// links its edits, and records checkpoints.
package hooks
