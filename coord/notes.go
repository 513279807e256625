package coord

import (
	"context"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/notes"
	"github.com/tandem/tandem/todo"
)

// Notes keeps texts that belong to the project and to no issue.
type Notes struct{ p *Project }

// Notes returns the handle.
func (p *Project) Notes() Notes { return Notes{p} }

// Add makes a note.
func (n Notes) Add(ctx context.Context, fields NoteFields) (todo.Note, error) {
	return notes.Add(ctx, n.p.engine, fields)
}

// Edit changes a note. A deleted one can only be restored.
func (n Notes) Edit(ctx context.Context, id string, fields NoteFields) (todo.Note, error) {
	return notes.Edit(ctx, n.p.engine, id, fields)
}

// Get returns a note; a deleted one only if asked to.
func (n Notes) Get(ctx context.Context, id string, evenDeleted bool) (todo.Note, error) {
	return notes.Get(ctx, n.p.engine, id, evenDeleted)
}

// List returns notes, the pinned first and then the latest changed.
func (n Notes) List(ctx context.Context, f NoteFilter) ([]todo.Note, error) {
	return notes.List(ctx, n.p.engine, f)
}

// NoteFields are the parts of a note to set.
type NoteFields = api.NoteFields

// NoteFilter chooses notes.
type NoteFilter = api.NoteFilter
