package notes

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/internal/sys/randomid"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/todo"
)

// Add makes a note.
func Add(ctx context.Context, p *engine.Project, fields api.NoteFields) (todo.Note, error) {
	return engine.Write(ctx, p, "note", func(t *engine.Txn) (todo.Note, error) {
		return editNote(t, todo.Note{ID: randomid.New("nt-", t.Notes().Has), CreatedAt: t.Now}, fields)
	})
}

// Edit changes a note. A deleted one can only be restored.
func Edit(ctx context.Context, p *engine.Project, id string, fields api.NoteFields) (todo.Note, error) {
	return engine.Write(ctx, p, "note", func(t *engine.Txn) (todo.Note, error) {
		note, err := findNote(t, id, fields.Deleted != nil)
		if err != nil {
			return note, err
		}
		return editNote(t, note, fields)
	})
}

func editNote(t *engine.Txn, note todo.Note, f api.NoteFields) (todo.Note, error) {
	was := note
	lists.Assign(&note.Title, f.Title)
	lists.Assign(&note.Content, f.Content)
	lists.Assign(&note.Pinned, f.Pinned)
	lists.Assign(&note.Archived, f.Archived)
	if f.Deleted != nil && !*f.Deleted {
		note.DeletedAt = time.Time{}
	} else if f.Deleted != nil && note.DeletedAt.IsZero() {
		note.DeletedAt = t.Now
	}
	if err := cmp.Or(text.Check("the title", note.Title), text.Check("the content", note.Content)); err != nil {
		return note, err
	}
	if note != was || note.UpdatedAt.IsZero() {
		note.UpdatedAt = t.Now
		t.Notes().Put(note.ID, note)
	}
	return note, nil
}

// Get returns a note; a deleted one only if asked to.
func Get(ctx context.Context, p *engine.Project, id string, evenDeleted bool) (todo.Note, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) (todo.Note, error) { return findNote(t, id, evenDeleted) })
}

func findNote(t *engine.Txn, id string, evenDeleted bool) (todo.Note, error) {
	note, ok := t.Notes().Get(todo.NoteID("nt-" + strings.TrimPrefix(strings.ToLower(id), "nt-")))
	if !ok || !evenDeleted && !note.DeletedAt.IsZero() {
		return note, fault.New(fault.NotFound, "note not found: %s", text.Clip(id, 60)).WithHint("list them with: td note list --all")
	}
	return note, nil
}

// List returns notes, the pinned first and then the latest changed.
func List(ctx context.Context, p *engine.Project, f api.NoteFilter) ([]todo.Note, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) ([]todo.Note, error) {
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
		return lists.NonNil(slices.Concat(pinned, others)), nil
	})
}
