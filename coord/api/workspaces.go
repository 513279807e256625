package api

import (
	"io"

	"github.com/tandem/tandem/todo"
)

// The actions that tie an issue to a workspace, and untie it.
const (
	LinkedToWorkspace     Action = "workspace_linked"
	UnlinkedFromWorkspace Action = "workspace_unlinked"
)

// NewWorkspace is a request for a branch and a worktree beside the repository.
type NewWorkspace struct {
	// Name names the workspace and its branch. It defaults to one made from the issue.
	Name string
	// Issue is linked to the workspace. Next links the best one that nobody has.
	Issue string
	Next  bool
	// Base is where the branch starts. If it is a local branch the work lands there
	// too, unless it is another issue's: stacked work lands where that does.
	Base string
	// Output receives what the workspace.setup command prints.
	Output io.Writer
}

// CreatedWorkspace is a workspace that is ready for work.
type CreatedWorkspace struct {
	Name   string  `json:"name"`
	Path   string  `json:"path"`
	Branch string  `json:"branch"`
	Base   string  `json:"base"`
	Issue  todo.ID `json:"issue,omitempty"`
	// Copied are the files that git does not track and that were brought along.
	Copied []string `json:"copied"`
	// Repeated says that it had been made already, and nothing changed.
	Repeated bool `json:"repeated,omitempty"`
}

// Removal is what became of one workspace.
type Removal struct {
	Name    string `json:"name"`
	Path    string `json:"path"`
	Branch  string `json:"branch"`
	Removed bool   `json:"removed"`
	// BranchDeleted is true only for a merged branch that Tandem made.
	BranchDeleted bool `json:"branch_deleted"`
	// Kept says why it was not removed.
	Kept *Error `json:"kept,omitempty"`
}

// WorkspaceInfo is a worktree, however it was made, and what goes on in it.
type WorkspaceInfo struct {
	Name string `json:"name"`
	Path string `json:"path"`
	// Branch is empty while HEAD is detached.
	Branch string `json:"branch"`
	// Base is the branch that its work lands on.
	Base    string `json:"base"`
	Main    bool   `json:"main"`
	Current bool   `json:"current"`
	// Missing says that its directory was moved or deleted by hand.
	Missing bool `json:"missing"`
	// Ahead and Behind count commits, against Base.
	Ahead  int      `json:"ahead"`
	Behind int      `json:"behind"`
	Dirty  []string `json:"dirty_files"`
	// Issues are the unsettled ones that are linked to it or have their code in it.
	Issues   []todo.Issue  `json:"issues"`
	Sessions []SessionInfo `json:"sessions"`
	// Locks are those that its sessions hold, stale ones aside.
	Locks []LockInfo `json:"locks"`
	// Alive says that one of its Sessions is not stale.
	Alive bool `json:"alive"`
}
