package api

// SyncRequest asks for workspaces to be brought up to their bases.
type SyncRequest struct {
	// Workspace defaults to the caller's. All takes every one instead.
	Workspace string
	All       bool
	// LeaveConflicts begins a merge that conflicts, and leaves it with its conflicts marked in the files. Whoever
	// resolves them then needs no right to write to the git directory, and the next commit concludes the merge.
	LeaveConflicts bool
}

// Synced is what became of one workspace.
type Synced struct {
	Name    string      `json:"name"`
	Outcome SyncOutcome `json:"outcome"`
	Base    string      `json:"base,omitempty"`
	// StackedOn is the workspace whose work it took in too.
	StackedOn string `json:"stacked_on,omitempty"`
	// Commit is where its branch is now. Rebased says that its commits were copied to get there.
	Commit  string `json:"commit,omitempty"`
	Rebased bool   `json:"rebased,omitempty"`
	// Files are those that are uncommitted, or that conflict.
	Files []string `json:"files,omitempty"`
	// Error is why it is not up to date.
	Error *Error `json:"error,omitempty"`
}

// SyncOutcome says whether a workspace is up to date, or why not.
type SyncOutcome string

// The outcomes. SyncSkipped is for any other obstacle, such as a rebase that is under way.
const (
	SyncCurrent  SyncOutcome = "current"
	SyncUpdated  SyncOutcome = "updated"
	SyncDirty    SyncOutcome = "dirty"
	SyncConflict SyncOutcome = "conflict"
	SyncSkipped  SyncOutcome = "skipped"
)
