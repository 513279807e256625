package archives

import (
	"cmp"
	"context"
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
		if len(refs) == 0 {
			return wholeArchive(t), nil
		}
		issues := make([]todo.Issue, len(refs))
		for n, ref := range refs {
			issue, err := t.FindIssueEvenDeleted(ref)
			if err != nil {
				return nil, err
			}
			issues[n] = issue
		}
		return &api.Archive{Issues: records(t, issues)}, nil
	})
}

func wholeArchive(t *engine.Txn) *api.Archive {
	all := &api.Archive{
		Issues:       records(t, t.Issues().All()),
		Boards:       t.Boards().All(),
		Notes:        t.Notes().All(),
		WorkSessions: t.WorkSessions().All(),
	}
	for n := range all.WorkSessions {
		all.WorkSessions[n].Issues = lists.NonNil(all.WorkSessions[n].Issues)
	}
	return all
}

// records pairs each issue with its timeline and files, once even if it was named twice. They are in order of
// creation, so that two stores with the same history export the same file.
func records(t *engine.Txn, issues []todo.Issue) []*archive.Record {
	records := make([]*archive.Record, len(issues))
	for n, issue := range issues {
		records[n] = &archive.Record{
			Issue:        issue,
			Implementers: issue.Implementers,
			Entries:      t.Entries().Of(issue.ID),
			Files:        t.Links().Of(issue.ID),
		}
	}
	slices.SortFunc(records, func(a, b *archive.Record) int {
		return cmp.Or(a.Issue.CreatedAt.Compare(b.Issue.CreatedAt), cmp.Compare(a.Issue.ID, b.Issue.ID))
	})
	return slices.CompactFunc(records, func(a, b *archive.Record) bool { return a.Issue.ID == b.Issue.ID })
}
