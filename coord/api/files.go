package api

import (
	"github.com/tandem/tandem/todo"
)

// Link is a request to tie files to an issue.
type Link struct {
	Issue string
	// Paths are files, directories or globs, from the caller's directory. A file
	// need not exist yet.
	Paths []string
	// Role defaults to implementation.
	Role todo.Role
	// Shallow leaves out the subdirectories of a directory.
	Shallow bool
}

// Linked is the files that were linked to an issue, or unlinked from it.
type Linked struct {
	Issue todo.ID  `json:"issue"`
	Count int      `json:"count"`
	Files []string `json:"files"`
}

// FileStatus is what has become of a file since it was linked.
type FileStatus string

// The statuses. A file is new if it did not exist when its path or glob was linked.
const (
	FileUnchanged FileStatus = "unchanged"
	FileModified  FileStatus = "modified"
	FileDeleted   FileStatus = "deleted"
	FileNew       FileStatus = "new"
	// FileUnlinked has uncommitted changes, and is not linked to the issue.
	FileUnlinked FileStatus = "unlinked"
)

// File is a linked file and its status.
type File struct {
	ID string `json:"id"`
	todo.Link
	Status FileStatus `json:"status"`
}

// FileQuery asks for an issue's files.
type FileQuery struct {
	Issue string
	// Changed leaves out the unchanged; Unlinked adds the dirty files that are not linked.
	Changed, Unlinked bool
}
