package archives

import (
	"context"
	"fmt"
	"iter"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/importer"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/query"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// Find lists what there is to import in the places where other tools keep it.
func Find(p *engine.Project) []api.Importable {
	return importer.Find(p.Store.Dir, p.RootsFrom(p.WorktreeKey(session.MainWorktree)), p.Getenv)
}

// Import adds everything that a file has and the store lacks, in one transaction. It never changes the status of an
// issue that is already here, or any field, except that a plan may make one wait for a new issue.
func Import(ctx context.Context, p *engine.Project, req api.Import) (api.Imported, error) {
	if req.Progress == nil {
		req.Progress = func(string) {}
	}
	req.Progress("reading " + req.Path)
	source, err := readSource(ctx, req)
	if err != nil {
		return api.Imported{}, fmt.Errorf("cannot import %s: %w", req.Path, err)
	}
	defer source.Close()
	return engine.WriteUnless(ctx, p, req.DryRun, "import", func(t *engine.Txn) (api.Imported, error) {
		if !req.DryRun {
			if err := t.PrepareBulk(); err != nil {
				return api.Imported{}, err
			}
		}
		req.Progress("comparing it with the store")
		recognised := recognise(t, source, req)
		plan, err := recognised.Plan(importTarget{t}, t.Now)
		if err != nil {
			return api.Imported{}, err
		}
		if ctx.Err() != nil {
			return api.Imported{}, interrupted(ctx)
		}
		imported := api.Imported{
			Path: req.Path, Format: source.Format, DryRun: req.DryRun, Tree: recognised.Tree,
			Counts: plan.Account.Counts, Skipped: plan.Account.Skipped, Adjusted: plan.Account.Adjusted,
		}
		if req.DryRun {
			return imported, nil
		}
		storeSmallRecords(t, &plan)
		switch {
		case plan.Additions == nil:
		case len(recognised.Waits) == 0:
			err = t.AddInBulk(additions(ctx, &plan, req.Progress))
		default:
			// The transaction must see the new issues to make others wait for them. A plan is small enough for that.
			err = t.Add(additions(ctx, &plan, req.Progress))
			addWaits(t, recognised.Waits)
		}
		return imported, err
	})
}

func interrupted(ctx context.Context) error {
	return fault.New(fault.Failed, "nothing was imported: %w", ctx.Err())
}

func readSource(ctx context.Context, req api.Import) (*importer.Source, error) {
	if req.Text != nil {
		return importer.Read(req.Text)
	}
	return importer.ReadFile(ctx, req.Path)
}

// storeSmallRecords stores all of a plan but its additions.
func storeSmallRecords(t *engine.Txn, plan *importer.Plan) {
	for _, entry := range plan.Corrected {
		t.Entries().Put(entry)
	}
	for _, board := range plan.Boards {
		t.Boards().Put(board.ID, board)
	}
	for _, note := range plan.Notes {
		t.Notes().Put(note.ID, note)
	}
	for _, work := range plan.WorkSessions {
		t.WorkSessions().Put(work.ID, work)
	}
}

// additions hands a plan's issues to the store. A large import takes seconds, so it reports its progress, and stops if
// ctx ends.
func additions(ctx context.Context, plan *importer.Plan, progress func(string)) iter.Seq2[store.Addition, error] {
	const reportEvery = 1000
	return func(yield func(store.Addition, error) bool) {
		issues := 0
		for added, err := range plan.Additions {
			if ctx.Err() != nil {
				err = interrupted(ctx)
			}
			if !yield(store.Addition{Issue: added.Issue, Entries: added.Entries, Links: added.Files}, err) {
				return
			}
			issues++
			if issues%reportEvery == 0 {
				progress(fmt.Sprintf("adding issues: %d so far", issues))
			}
		}
		progress("saving the log and the index")
	}
}

// importTarget lets the importer see what the store has already.
type importTarget struct{ t *engine.Txn }

func (s importTarget) Issue(id todo.ID) *todo.Issue {
	if !s.t.Issues().Has(id) {
		return nil
	}
	issue, _ := s.t.Issues().Get(id)
	return &issue
}

func (s importTarget) Entry(id journal.EntryID) (journal.Entry, bool) { return s.t.Entries().Get(id) }

func (s importTarget) Timeline(id todo.ID) []journal.Entry { return s.t.Entries().Of(id) }

func (s importTarget) Links(id todo.ID) []todo.Link { return s.t.Links().Of(id) }

func (s importTarget) Boards() []query.Board { return s.t.Boards().All() }

func (s importTarget) Notes() []todo.Note { return s.t.Notes().All() }

func (s importTarget) WorkSessions() []todo.WorkSession { return s.t.WorkSessions().All() }
