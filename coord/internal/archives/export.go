package archives

import (
	"cmp"
	"context"
	"io"
	"slices"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/importer/archive"
	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/todo"
)

// Export returns the project's whole history or, given any issues, only theirs.
func Export(ctx context.Context, p *engine.Project, refs ...string) (*api.Archive, error) {
	return engine.Read(ctx, p, func(t *engine.Txn) (*api.Archive, error) {
		records := []*archive.Record{}
		all, err := gather(t, refs, func(record *archive.Record) error {
			records = append(records, record)
			return nil
		})
		slices.SortFunc(records, func(a, b *archive.Record) int { return archive.Order(&a.Issue, &b.Issue) })
		all.Issues = records
		return &all, err
	})
}

// Write writes what Export would return, without holding it in memory, and returns how many issues that has. Nothing
// is written until the store has been read, since a read may have to start again.
func Write(ctx context.Context, p *engine.Project, out io.Writer, req api.Export) (issues int, err error) {
	writer := new(archive.Writer)
	defer func() { writer.Close() }()
	_, err = engine.Read(ctx, p, func(t *engine.Txn) (none struct{}, err error) {
		writer.Close()
		writer = &archive.Writer{Markdown: req.Markdown}
		writer.Rest, err = gather(t, req.Issues, func(record *archive.Record) error {
			return cmp.Or(ctx.Err(), writer.Add(record))
		})
		return none, err
	})
	if err != nil {
		return 0, err
	}
	return writer.Issues(), writer.Write(out)
}

// gather hands add each issue with its timeline and files, once even if it was named twice. It returns all else that
// belongs in the archive.
func gather(t *engine.Txn, refs []string, add func(*archive.Record) error) (api.Archive, error) {
	if len(refs) > 0 {
		return api.Archive{}, gatherNamed(t, refs, add)
	}
	for issue := range t.Issues().Scan(true) {
		if err := add(recordOf(t, issue)); err != nil {
			return api.Archive{}, err
		}
	}
	rest := api.Archive{Boards: t.Boards().All(), Notes: t.Notes().All(), WorkSessions: t.WorkSessions().All()}
	for n := range rest.WorkSessions {
		rest.WorkSessions[n].Issues = lists.NonNil(rest.WorkSessions[n].Issues)
	}
	return rest, nil
}

func gatherNamed(t *engine.Txn, refs []string, add func(*archive.Record) error) error {
	added := map[todo.ID]bool{}
	for _, ref := range refs {
		issue, err := t.FindIssueEvenDeleted(ref)
		if err != nil {
			return err
		}
		if added[issue.ID] {
			continue
		}
		added[issue.ID] = true
		if err := add(recordOf(t, &issue)); err != nil {
			return err
		}
	}
	return nil
}

func recordOf(t *engine.Txn, issue *todo.Issue) *archive.Record {
	return &archive.Record{
		Issue:        *issue,
		Implementers: issue.Implementers,
		Entries:      t.Entries().Of(issue.ID),
		Files:        t.Links().Of(issue.ID),
	}
}
