package coord

import (
	"context"
	"fmt"
	"io"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/importer"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/query"
	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
)

// Archives brings history in from other tools, and takes it out again.
type Archives struct{ p *Project }

// Archives returns the handle.
func (p *Project) Archives() Archives { return Archives{p} }

// Importable is a file in which another tool keeps this project's history.
type Importable = importer.Candidate

// ImportFormat is what wrote a file: "tandem", "td-database", "td-export", "beads",
// "task-journal" or "github". A list of nothing is "empty".
type ImportFormat = importer.Format

// ImportCount says what became of the records of one kind.
type ImportCount = importer.Count

// ImportRemark names the records that were treated in one way, and says why.
type ImportRemark = importer.Remark

// Find lists what there is to import in the places where other tools keep it.
func (a Archives) Find() []Importable {
	return importer.Find(a.p.store.Dir, a.p.rootsFrom(session.MainWorktree), a.p.getenv)
}

// Import is a request to import one file, whose format is told from its content.
type Import struct {
	Path string
	// Text, if not nil, is read in place of the file at Path.
	Text io.Reader
	// DryRun gives the account and stores nothing.
	DryRun bool
	// Progress, if not nil, hears each step as it begins, and how far it has come.
	Progress func(step string)
}

// Imported says what became of every record in a file.
type Imported struct {
	Path    string         `json:"path"`
	Format  ImportFormat   `json:"format"`
	DryRun  bool           `json:"dry_run"`
	Counts  []ImportCount  `json:"counts"`
	Skipped []ImportRemark `json:"skipped"`
	// Adjusted records were imported, but not quite as they were written.
	Adjusted []ImportRemark `json:"adjusted"`
}

// Import adds all that a file holds and the store does not, or nothing. It never
// changes the fields or the status of an issue that is already here.
func (a Archives) Import(ctx context.Context, req Import) (Imported, error) {
	if req.Progress == nil {
		req.Progress = func(string) {}
	}
	req.Progress("reading " + req.Path)
	source, err := req.read(ctx)
	if err != nil {
		return Imported{}, fmt.Errorf("cannot import %s: %w", req.Path, err)
	}
	plan := func(t *txn) (importer.Plan, Imported) {
		req.Progress("comparing it with the store")
		plan := source.Plan(importTarget{t}, t.now)
		return plan, Imported{
			Path: req.Path, Format: source.Format, DryRun: req.DryRun,
			Counts: plan.Account.Counts, Skipped: plan.Account.Skipped, Adjusted: plan.Account.Adjusted,
		}
	}
	if req.DryRun {
		return read(ctx, a.p, func(t *txn) (Imported, error) {
			_, imported := plan(t)
			return imported, nil
		})
	}
	return write(ctx, a.p, "import", func(t *txn) (Imported, error) {
		additions, imported := plan(t)
		return imported, t.add(ctx, &additions, req.Progress)
	})
}

func (req Import) read(ctx context.Context) (*importer.Source, error) {
	if req.Text != nil {
		return importer.Read(req.Text)
	}
	return importer.ReadFile(ctx, req.Path)
}

func (t *txn) add(ctx context.Context, plan *importer.Plan, progress func(string)) error {
	const between = 10_000 // records
	added := 0
	proceed := func(what string) bool {
		if added++; added%between == 0 {
			progress(fmt.Sprintf("adding %s: %d records so far", what, added))
		}
		return ctx.Err() == nil
	}
	for n := 0; n < len(plan.Issues) && proceed("issues"); n++ {
		t.Issues().Put(plan.Issues[n])
	}
	for entry := range plan.Entries {
		if !proceed("timelines") {
			break
		}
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

// importTarget is the store as a plan sees it.
type importTarget struct{ t *txn }

func (s importTarget) Issue(id todo.ID) *todo.Issue {
	if !s.t.Issues().Has(id) {
		return nil
	}
	issue, _ := s.t.Issues().Get(id)
	return &issue
}

func (s importTarget) Entry(id journal.EntryID) (journal.Entry, bool) { return s.t.Entries().Get(id) }
func (s importTarget) Timeline(id todo.ID) []journal.Entry            { return s.t.Entries().Of(id) }
func (s importTarget) Links(id todo.ID) []todo.Link                   { return s.t.Links().Of(id) }
func (s importTarget) Boards() []query.Board                          { return s.t.Boards().All() }
func (s importTarget) Notes() []todo.Note                             { return s.t.Notes().All() }
func (s importTarget) WorkSessions() []todo.WorkSession               { return s.t.WorkSessions().All() }
