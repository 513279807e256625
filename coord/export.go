package coord

import (
	"cmp"
	"context"
	"slices"

	"github.com/tandem/tandem/internal/archive"
	"github.com/tandem/tandem/todo"
)

// Archive is history taken out of a store, to be written as JSON or Markdown.
type Archive = archive.Archive

// ArchivedIssue is one issue of an [Archive], and everything kept about it.
type ArchivedIssue = archive.Record

// Export returns the project's whole history or, given any issues, only theirs.
func (a Archives) Export(ctx context.Context, refs ...string) (*Archive, error) {
	return read(ctx, a.p, func(t *txn) (*Archive, error) {
		if len(refs) == 0 {
			return t.archive(), nil
		}
		issues := make([]todo.Issue, len(refs))
		for n, ref := range refs {
			var err error
			if issues[n], err = t.anyIssue(ref); err != nil {
				return nil, err
			}
		}
		return &Archive{Issues: t.records(issues)}, nil
	})
}

func (t *txn) archive() *Archive {
	all := &Archive{
		Issues: t.records(t.Issues().All()), Boards: t.Boards().All(), Notes: t.Notes().All(), WorkSessions: t.WorkSessions().All(),
	}
	for n := range all.WorkSessions {
		all.WorkSessions[n].Issues = append([]todo.ID{}, all.WorkSessions[n].Issues...)
	}
	return all
}

// records puts issues in order of creation, which is the same in every store.
func (t *txn) records(issues []todo.Issue) []*archive.Record {
	records := make([]*archive.Record, len(issues))
	for n, issue := range issues {
		records[n] = &archive.Record{
			Issue: issue, Implementers: issue.Implementers, Entries: t.Entries().Of(issue.ID), Files: t.Links().Of(issue.ID),
		}
	}
	slices.SortFunc(records, func(a, b *archive.Record) int {
		return cmp.Or(a.Issue.CreatedAt.Compare(b.Issue.CreatedAt), cmp.Compare(a.Issue.ID, b.Issue.ID))
	})
	return slices.CompactFunc(records, func(a, b *archive.Record) bool { return a.Issue.ID == b.Issue.ID })
}
