package doctor

import (
	"context"
	"fmt"
	"reflect"
	"slices"

	"github.com/tandem/tandem/coord/api"
	"github.com/tandem/tandem/coord/internal/archives"
	"github.com/tandem/tandem/coord/internal/engine"
	"github.com/tandem/tandem/internal/importer/archive"
	"github.com/tandem/tandem/internal/store"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/review"
	"github.com/tandem/tandem/session"
)

// mendLog salvages a damaged log. The index was derived before the damage, so
// where it has survived it still has the history that the lost lines held.
func mendLog(ctx context.Context, p *engine.Project) api.Finding {
	quiet := *p
	quiet.Options.Notify, quiet.Store = nil, &store.Store{Dir: p.Store.Dir, Backup: p.Store.Backup}
	indexed, err := archives.Export(ctx, &quiet)
	if err != nil {
		indexed = &api.Archive{}
	}
	salvaged, err := p.Store.Salvage(ctx)
	if err != nil {
		return failed("log", err)
	}
	f := finding("log", api.HealthFixed, "saved %s; the damaged original is %s", text.Count(int(salvaged.Kept), "transaction"), salvaged.Original)
	for _, loss := range salvaged.Lost {
		f.Lost = append(f.Lost, fmt.Sprintf("line %d: %s", loss.Line, loss.What))
	}
	f.Restored, err = engine.Write(ctx, p, "doctor", func(t *engine.Txn) ([]string, error) {
		restored := restoreFrom(t, indexed)
		barImplementers(t)
		return restored, nil
	})
	if err != nil {
		f.Health, f.Hint = api.HealthProblem, "what the index knew could not be restored: "+err.Error()
	}
	return f
}

// restoreFrom puts back what the store lacks, and names it.
func restoreFrom(t *engine.Txn, indexed *api.Archive) []string {
	var restored []string
	for _, record := range indexed.Issues {
		restored = append(restored, restoreRecord(t, record)...)
	}
	for _, board := range indexed.Boards {
		restored = restoreRow(restored, t.Boards(), board.ID, board)
	}
	for _, note := range indexed.Notes {
		restored = restoreRow(restored, t.Notes(), note.ID, note)
	}
	for _, work := range indexed.WorkSessions {
		restored = restoreRow(restored, t.WorkSessions().Table, work.ID, work)
	}
	return restored
}

func restoreRow[K ~string, V any](restored []string, table store.Table[K, V], key K, row V) []string {
	if table.Has(key) {
		return restored
	}
	table.Put(key, row)
	return append(restored, string(key))
}

func restoreRecord(t *engine.Txn, record *archive.Record) (restored []string) {
	was := record.Issue
	now, exists := t.Issues().Get(was.ID)
	// These two follow from the timeline.
	now.Entries, now.LastEntryAt = was.Entries, was.LastEntryAt
	if !exists || !now.UpdatedAt.After(was.UpdatedAt) && !reflect.DeepEqual(now, was) {
		t.Issues().Put(was)
		restored = append(restored, string(was.ID))
	}
	for _, entry := range record.Entries {
		if _, ok := t.Entries().Get(entry.ID); !ok {
			t.Entries().Put(entry)
			restored = append(restored, string(entry.ID))
		}
	}
	for _, link := range record.Files {
		if _, ok := t.Links().Get(link.Issue, link.Path); !ok {
			t.Links().Put(link)
			restored = append(restored, fmt.Sprintf("the link of %s to %s", link.Path, link.Issue))
		}
	}
	return restored
}

// barImplementers keeps a lost line from freeing anyone to approve their own work.
func barImplementers(t *engine.Txn) {
	for _, issue := range t.Issues().Unsettled() {
		for _, id := range []session.ID{issue.Implementer, issue.RequestedBy} {
			barred := slices.ContainsFunc(issue.Implementers, func(p review.Party) bool { return p.Session == id })
			if s, known := t.Sessions().Get(id); known && !barred {
				issue.AddImplementer(s)
				t.Issues().Put(issue)
			}
		}
	}
}
