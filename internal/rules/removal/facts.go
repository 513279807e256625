// Package removal decides whether a worktree may be removed. It is pure: the caller gathers the
// facts from git and the store, and acts on the decision.
package removal

import "github.com/tandem/tandem/todo"

// Facts is everything that bears on removing one worktree.
type Facts struct {
	Name, Path string
	// Branch is empty while HEAD is detached. Base is the branch that the work lands on.
	Branch, Base string

	// Main marks the repository's main worktree, and Current the one that the caller is in.
	Main, Current bool
	// Inner lists the other worktrees that lie inside this one's directory.
	Inner []string
	// Locked is set by `git worktree lock`, with an optional reason.
	Locked     bool
	LockReason string

	Whereabouts Whereabouts
	// MovedTo is the new place of a moved worktree, if it was found.
	MovedTo string

	Contents Contents
	// Unreadable is why the contents or the commits could not be examined.
	Unreadable error

	// Unmerged are the commits at HEAD whose changes the base lacks.
	Unmerged []Commit
	// Stranded are commits that only this worktree remembers and whose changes the base lacks, such
	// as those that were made on a detached HEAD and then left behind.
	Stranded []Commit
	// Unlanded are the submissions from this worktree that are in review or approved, and whose
	// changes the base lacks. The branch may have been reset since, so HEAD says nothing of them.
	Unlanded []Issue
	// Unfinished are the issues that are not closed and have their code here.
	Unfinished []Issue
	// Sessions are the sessions in this worktree that are not stale.
	Sessions []Session
}

// Whereabouts is what is known of a worktree's directory.
type Whereabouts int

const (
	// Present means that the directory is where git recorded it.
	Present Whereabouts = iota
	// Disconnected means that a directory is there, but does not lead back to this repository. That
	// happens when the main worktree is moved or copied.
	Disconnected
	// Moved means that the directory is known to exist somewhere else.
	Moved
	// Vanished means that the directory is not there, and nothing says whether it was moved or deleted.
	Vanished
	// Deleted means that the directory is known to have been deleted.
	Deleted
)

// Contents is the work in a checkout that no commit of the repository holds.
type Contents struct {
	// Stopped is the git command that is halfway through, such as "rebase".
	Stopped string
	// Autostash is the commit in which that command put the uncommitted edits aside.
	Autostash string
	// Dirty are the files that `git status` lists or, if the directory is gone, the staged ones.
	Dirty []string
	// Hidden are edited files that `git status` does not list.
	Hidden []string
	// Nested are the submodules and other repositories inside the worktree, at any depth.
	Nested []Nested
}

// Nested is a repository that would be deleted along with the worktree.
type Nested struct {
	// Path is relative to the worktree. For a submodule that is not checked out, it is its name.
	Path string
	// GitDir is where its commits are stored.
	GitDir    string
	Submodule bool
	// Unpushed are its commits that neither its remotes nor the main worktree's copy of it have.
	Unpushed []Commit
	// Stopped is as in Contents, and Edited are its dirty and hidden files.
	Stopped string
	Edited  []string
}

// Commit names a commit for a person.
type Commit struct{ Hash, Subject string }

// Issue is an issue that has a use for the worktree.
type Issue struct {
	ID     todo.ID
	Status todo.Status
}

// Session is a session that is live, by its process or by its lease.
type Session struct {
	Description string
	// Agent is false for a script or a terminal. Caller marks whoever asks for the removal.
	Agent, Caller bool
	HoldsIssue    bool
}
