package worksessions

import (
	"context"
	"slices"
	"strings"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/coord/internal/finding"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// Show returns a work session by its id. Given no id, it returns the caller's own,
// or an empty answer if the caller has none.
func Show(ctx context.Context, p *engine.Project, id string) (api.WorkDetail, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) (api.WorkDetail, error) {
		work, found := find(t, id)
		if !found && id != "" {
			return api.WorkDetail{}, fault.New(fault.NotFound, "work session not found: %s", text.Clip(id, 60)).
				WithHint("list them with: td ws list")
		}
		detail := api.WorkDetail{
			Issues: lists.NonNil(work.Issues), Briefs: finding.Briefs(t, work.Issues), Entries: []journal.Entry{},
		}
		if found {
			detail.WorkSession = &work
			detail.Entries = entriesDuring(t, work.ID)
		}
		return detail, nil
	})
}

func find(t *engine.Txn, id string) (todo.WorkSession, bool) {
	if id == "" {
		return t.WorkSessions().Active(t.Me.Line)
	}
	return t.WorkSessions().Get(todo.WorkSessionID(idPrefix + strings.TrimPrefix(id, idPrefix)))
}

// entriesDuring returns what was recorded in a work session and still stands, oldest first.
func entriesDuring(t *engine.Txn, work todo.WorkSessionID) []journal.Entry {
	entries := []journal.Entry{}
	for _, id := range t.Entries().During(work) {
		entry, _ := t.Entries().Get(id)
		if entry.Stands() {
			entries = append(entries, entry)
		}
	}
	slices.SortStableFunc(entries, func(a, b journal.Entry) int { return a.At.Compare(b.At) })
	return entries
}

// List returns every work session, the latest first.
func List(ctx context.Context, p *engine.Project) ([]todo.WorkSession, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) ([]todo.WorkSession, error) {
		all := lists.NonNil(t.WorkSessions().All())
		slices.SortStableFunc(all, func(a, b todo.WorkSession) int { return b.StartedAt.Compare(a.StartedAt) })
		return all, nil
	})
}
