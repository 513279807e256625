package archives

import (
	"context"
	"fmt"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/importer"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/query"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// Find lists what there is to import in the places where other tools keep it.
func Find(p *engine.Project) []api.Importable {
	return importer.Find(p.Store.Dir, p.RootsFrom(session.MainWorktree), p.Getenv)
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
	var recognised importer.Recognised
	compare := func(t *engine.Txn) (importer.Plan, api.Imported) {
		req.Progress("comparing it with the store")
		recognised = recognise(t, source, req)
		plan := recognised.Plan(importTarget{t}, t.Now)
		return plan, api.Imported{
			Path: req.Path, Format: source.Format, DryRun: req.DryRun, Tree: recognised.Tree,
			Counts: plan.Account.Counts, Skipped: plan.Account.Skipped, Adjusted: plan.Account.Adjusted,
		}
	}
	if req.DryRun {
		return engine.Read(ctx, p, func(t *engine.Txn) (api.Imported, error) {
			_, imported := compare(t)
			return imported, nil
		})
	}
	return engine.Write(ctx, p, "import", func(t *engine.Txn) (api.Imported, error) {
		plan, imported := compare(t)
		if err := storePlan(ctx, t, &plan, req.Progress); err != nil {
			return imported, err
		}
		addWaits(t, recognised.Waits)
		return imported, nil
	})
}

func readSource(ctx context.Context, req api.Import) (*importer.Source, error) {
	if req.Text != nil {
		return importer.Read(req.Text)
	}
	return importer.ReadFile(ctx, req.Path)
}

// storePlan adds a plan's records to the transaction. A large import takes seconds, so it reports its progress, and
// stops if ctx ends.
func storePlan(ctx context.Context, t *engine.Txn, plan *importer.Plan, progress func(string)) error {
	const reportEvery = 10_000
	added := 0
	count := func(what string) {
		added++
		if added%reportEvery == 0 {
			progress(fmt.Sprintf("adding %s: %d records so far", what, added))
		}
	}
	for _, issue := range plan.Issues {
		if ctx.Err() != nil {
			break
		}
		count("issues")
		t.Issues().Put(issue)
	}
	for entry := range plan.Entries {
		if ctx.Err() != nil {
			break
		}
		count("timelines")
		t.Entries().Put(entry)
	}
	for _, link := range plan.Files {
		t.Links().Put(link)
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
	if ctx.Err() != nil {
		return fault.New(fault.Failed, "nothing was imported: %w", ctx.Err())
	}
	progress(fmt.Sprintf("writing %d records to the log and the index", added))
	return nil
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
