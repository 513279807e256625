package coord

import (
	"context"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/linking"
)

// Files ties files to issues, and tells what has become of them.
type Files struct{ p *Project }

// Files returns the handle.
func (p *Project) Files() Files { return Files{p} }

// Link records files as they are now. It makes the caller an implementer.
func (f Files) Link(ctx context.Context, req Link) (Linked, error) {
	return linking.Link(ctx, f.p.engine, req)
}

// Unlink removes the links that paths name or cover.
func (f Files) Unlink(ctx context.Context, ref string, paths []string) (Linked, error) {
	return linking.Unlink(ctx, f.p.engine, ref, paths)
}

// Of returns an issue's files, as they are in the worktree where its code is.
func (f Files) Of(ctx context.Context, q FileQuery) ([]File, error) {
	return linking.Of(ctx, f.p.engine, q)
}

// Link is a request to tie files to an issue.
type Link = api.Link

// Linked is the files that were linked to an issue, or unlinked from it.
type Linked = api.Linked

// FileStatus is what has become of a file since it was linked.
type FileStatus = api.FileStatus

// The statuses.
const (
	FileUnchanged = api.FileUnchanged
	FileModified  = api.FileModified
	FileDeleted   = api.FileDeleted
	FileNew       = api.FileNew
	FileUnlinked  = api.FileUnlinked
)

// File is a linked file and its status.
type File = api.File

// FileQuery asks for an issue's files.
type FileQuery = api.FileQuery
