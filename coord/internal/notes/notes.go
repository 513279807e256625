package notes

import (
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

// editNote applies the fields to a note, and stores it if it is new or has changed.
func editNote(t *engine.Txn, note todo.Note, f api.NoteFields) (todo.Note, error) {
	was := note
	lists.Assign(&note.Title, f.Title)
	lists.Assign(&note.Content, f.Content)
	lists.Assign(&note.Pinned, f.Pinned)
	lists.Assign(&note.Archived, f.Archived)
	if f.Deleted != nil {
		if !*f.Deleted {
			note.DeletedAt = time.Time{}
		} else if note.DeletedAt.IsZero() {
			note.DeletedAt = t.Now
		}
	}
	if err := text.Check("the title", note.Title); err != nil {
		return note, err
	}
	if err := text.Check("the content", note.Content); err != nil {
		return note, err
	}
	isNew := note.UpdatedAt.IsZero()
	if isNew || note != was {
		note.UpdatedAt = t.Now
		t.Notes().Put(note.ID, note)
	}
	return note, nil
}

// Get returns a note. A deleted one is found only with evenDeleted.
func Get(ctx context.Context, p *engine.Project, id string, evenDeleted bool) (todo.Note, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) (todo.Note, error) { return findNote(t, id, evenDeleted) })
}

// findNote takes an id in any letter case, with or without its "nt-".
func findNote(t *engine.Txn, id string, evenDeleted bool) (todo.Note, error) {
	digits := strings.TrimPrefix(strings.ToLower(id), "nt-")
	note, ok := t.Notes().Get(todo.NoteID("nt-" + digits))
	hidden := !note.DeletedAt.IsZero() && !evenDeleted
	if !ok || hidden {
		return note, fault.New(fault.NotFound, "note not found: %s", text.Clip(id, 60)).
			WithHint("list them with: td note list --all")
	}
	return note, nil
}

// List returns the notes that match a filter: the pinned ones first, and in each group the latest changed first.
func List(ctx context.Context, p *engine.Project, f api.NoteFilter) ([]todo.Note, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) ([]todo.Note, error) { return matching(t, f), nil })
}

func matching(t *engine.Txn, f api.NoteFilter) []todo.Note {
	all := t.Notes().All()
	slices.SortStableFunc(all, func(a, b todo.Note) int { return b.UpdatedAt.Compare(a.UpdatedAt) })
	var pinned, others []todo.Note
	for _, note := range all {
		if !matches(note, f) {
			continue
		}
		if note.Pinned {
			pinned = append(pinned, note)
		} else {
			others = append(others, note)
		}
	}
	return lists.NonNil(slices.Concat(pinned, others))
}

func matches(note todo.Note, f api.NoteFilter) bool {
	deleted := !note.DeletedAt.IsZero()
	archivedToo := f.Archived || f.All || f.Deleted
	switch {
	case deleted != f.Deleted:
		return false
	case f.Pinned && !note.Pinned:
		return false
	case f.Archived && !note.Archived:
		return false
	case note.Archived && !archivedToo:
		return false
	}
	return f.Search == "" || strings.Contains(text.Fold(note.Title+" "+note.Content), text.Fold(f.Search))
}

// Pinned returns the pinned notes that are neither archived nor deleted, the latest changed first.
func Pinned(t *engine.Txn) []todo.Note { return matching(t, api.NoteFilter{Pinned: true}) }
