package api

import (
	"io"

	"github.com/tandem/tandem/todo"
)

// LandRequest says how to land.
type LandRequest struct {
	// Squash makes one commit of an issue's work.
	Squash bool
	// Remove removes the workspace afterwards, if it is finished with.
	Remove bool
	// Done merges nothing, and records that the work was merged by other means.
	Done bool
	// Prompt lets git and ssh ask for a password on the terminal, where work lands on a remote.
	Prompt bool
	// Output receives what the land.check command prints.
	Output io.Writer
}

// Landing is how one issue's landing went.
type Landing struct {
	ID     todo.ID `json:"id"`
	Landed bool    `json:"landed"`
	Base   string  `json:"base,omitempty"`
	// Commit is the approved commit, and Tip is where the base is with it.
	Commit string     `json:"commit,omitempty"`
	Tip    string     `json:"tip,omitempty"`
	How    LandMethod `json:"how,omitempty"`
	// PullRequest is the URL of its pull request. If it has not landed and there is no Error, it waits for that.
	PullRequest string `json:"pull_request,omitempty"`
	// Caution says what is amiss with a pull request that it waits for, as when someone else has pushed to that.
	Caution string `json:"caution,omitempty"`
	// Repeated says that it had landed already, and nothing changed.
	Repeated bool `json:"repeated,omitempty"`
	// Workspace is what became of the workspace, if its removal was asked for.
	Workspace *Removal `json:"workspace,omitempty"`
	// Error is why the issue did not land. Only LandAll sets it.
	Error *Error `json:"error,omitempty"`
}

// LandMethod is how work got onto its base.
type LandMethod string

// The methods.
const (
	FastForward   LandMethod = "fast_forward"
	MergeCommit   LandMethod = "merge"
	SquashCommit  LandMethod = "squash"
	AlreadyMerged LandMethod = "already_merged"
	MarkedLanded  LandMethod = "marked"
)
