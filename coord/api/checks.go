package api

import (
	"io"

	"github.com/tandem/tandem/todo"
)

// CheckRequest asks for a run of land.check.
type CheckRequest struct {
	// Issue defaults to the caller's focus.
	Issue string
	// Output receives what the command prints.
	Output io.Writer
}

// Check is how land.check went on an issue's work, merged with its base.
type Check struct {
	ID    todo.ID    `json:"id"`
	State CheckState `json:"check"`
	// Commit is the work, and Tree is the result of merging it with Base.
	Commit string `json:"commit"`
	Base   string `json:"base,omitempty"`
	Tree   string `json:"tree,omitempty"`
	// Conflicts lists the files that do not merge. The command is then not run.
	Conflicts []string `json:"conflicts,omitempty"`
	// BaseFails says that the command fails without the work too.
	BaseFails bool `json:"base_fails,omitempty"`
	// Error is what a landing would fail with: merge_conflict, check_failed or check_broken. It is nil if the command
	// passed, or if none is set.
	Error *Error `json:"error,omitempty"`
}

// CheckState is what land.check says of a merge.
type CheckState string

// The states. CheckNone means that the command has not been run on that merge.
const (
	CheckNone   CheckState = "none"
	CheckPassed CheckState = "passed"
	CheckFailed CheckState = "failed"
)
