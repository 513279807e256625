package coord

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/randomid"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/todo"
)

// Notes keeps texts that belong to the project and to no issue.
type Notes struct{ p *Project }

// Notes returns the handle.
func (p *Project) Notes() Notes { return Notes{p} }

// NoteFields are the parts of a note to set. One that is nil is left as it is.
type NoteFields struct {
	Title, Content            *string
	Pinned, Archived, Deleted *bool
}

// Add makes a note.
func (n Notes) Add(ctx context.Context, fields NoteFields) (todo.Note, error) {
	return write(ctx, n.p, "note", func(t *txn) (todo.Note, error) {
		return t.editNote(todo.Note{ID: randomid.New("nt-", t.Notes().Has), CreatedAt: t.now}, fields)
	})
}

// Edit changes a note. A deleted one can only be restored.
func (n Notes) Edit(ctx context.Context, id string, fields NoteFields) (todo.Note, error) {
	return write(ctx, n.p, "note", func(t *txn) (todo.Note, error) {
		note, err := t.findNote(id, fields.Deleted != nil)
		if err != nil {
			return note, err
		}
		return t.editNote(note, fields)
	})
}

func (t *txn) editNote(note todo.Note, f NoteFields) (todo.Note, error) {
	was := note
	assign(&note.Title, f.Title)
	assign(&note.Content, f.Content)
	assign(&note.Pinned, f.Pinned)
	assign(&note.Archived, f.Archived)
	if f.Deleted != nil && !*f.Deleted {
		note.DeletedAt = time.Time{}
	} else if f.Deleted != nil && note.DeletedAt.IsZero() {
		note.DeletedAt = t.now
	}
	if err := cmp.Or(text.Check("the title", note.Title), text.Check("the content", note.Content)); err != nil {
		return note, err
	}
	if note != was || note.UpdatedAt.IsZero() {
		note.UpdatedAt = t.now
		t.Notes().Put(note.ID, note)
	}
	return note, nil
}

// Get returns a note; a deleted one only if asked to.
func (n Notes) Get(ctx context.Context, id string, evenDeleted bool) (todo.Note, error) {
	return read(ctx, n.p, func(t *txn) (todo.Note, error) { return t.findNote(id, evenDeleted) })
}

func (t *txn) findNote(id string, evenDeleted bool) (todo.Note, error) {
	note, ok := t.Notes().Get(todo.NoteID("nt-" + strings.TrimPrefix(strings.ToLower(id), "nt-")))
	if !ok || !evenDeleted && !note.DeletedAt.IsZero() {
		return note, fault.New(fault.NotFound, "note not found: %s", text.Clip(id, 60)).WithHint("list them with: td note list --all")
	}
	return note, nil
}

// NoteFilter chooses notes. The zero value is those neither archived nor deleted.
type NoteFilter struct {
	// Pinned, Archived and Deleted each choose only such notes; All adds the archived.
	Pinned, Archived, Deleted, All bool
	Search                         string
}

// List returns notes, the pinned first and then the latest changed.
func (n Notes) List(ctx context.Context, f NoteFilter) ([]todo.Note, error) {
	return read(ctx, n.p, func(t *txn) ([]todo.Note, error) {
		var pinned, others []todo.Note
		all := t.Notes().All()
		slices.SortStableFunc(all, func(a, b todo.Note) int { return b.UpdatedAt.Compare(a.UpdatedAt) })
		for _, note := range all {
			switch {
			case note.DeletedAt.IsZero() == f.Deleted, note.Archived != f.Archived && (f.Archived || !f.All && !f.Deleted),
				f.Search != "" && !strings.Contains(text.Fold(note.Title+" "+note.Content), text.Fold(f.Search)):
			case note.Pinned:
				pinned = append(pinned, note)
			case !f.Pinned:
				others = append(others, note)
			}
		}
		return listOf(slices.Concat(pinned, others)), nil
	})
}
