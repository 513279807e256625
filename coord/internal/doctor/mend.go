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
	"github.com/tandem/tandem/todo"
)

// mendLog saves what it can of a damaged log. The index was derived before the damage, so it may still have what the
// lost lines held, and that is then written back.
func mendLog(ctx context.Context, p *engine.Project) api.Finding {
	indexed := exportIndex(ctx, p)
	salvaged, err := p.Store.Salvage(ctx)
	if err != nil {
		return logCheck.failed(err)
	}
	f := logCheck.fixed("saved %s; the damaged original is %s",
		text.Count(int(salvaged.Kept), "transaction"), salvaged.Original)
	f.Lost = describeLosses(salvaged.Lost)
	f.Restored, err = engine.Write(ctx, p, "doctor", func(t *engine.Txn) ([]string, error) {
		restored := restoreFrom(t, indexed)
		restoreImplementers(t)
		return restored, nil
	})
	if err != nil {
		f.Health = api.HealthProblem
		f.Hint = "what the index knew could not be restored: " + err.Error()
	}
	return f
}

// describeLosses words the lines of a log that could not be kept.
func describeLosses(losses []store.Loss) []string {
	var lines []string
	for _, loss := range losses {
		lines = append(lines, fmt.Sprintf("line %d: %s", loss.Line, loss.What))
	}
	return lines
}

// exportIndex returns the history that the index has, or an empty archive if the index cannot be read either. It uses
// a copy of the project that gives no warnings, since the damage is about to be reported as a finding.
func exportIndex(ctx context.Context, p *engine.Project) *api.Archive {
	indexed, err := archives.Export(ctx, p.WithoutWarnings())
	if err != nil {
		return &api.Archive{}
	}
	return indexed
}

// restoreFrom puts back what the archive has and the store lacks, and returns the name of each thing put back.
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

// restoreRow puts a row back if its table lacks it, and then adds its key to restored.
func restoreRow[K ~string, V any](restored []string, table store.Table[K, V], key K, row V) []string {
	if table.Has(key) {
		return restored
	}
	table.Put(key, row)
	return append(restored, string(key))
}

// restoreRecord puts back what is missing of one issue, its timeline and its links.
func restoreRecord(t *engine.Txn, record *archive.Record) (restored []string) {
	if lostAChange(t, record.Issue) {
		t.Issues().Put(record.Issue)
		restored = append(restored, string(record.Issue.ID))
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

// lostAChange reports whether the salvaged log lacks an issue, or lacks a change to it that the index had.
func lostAChange(t *engine.Txn, indexed todo.Issue) bool {
	salvaged, exists := t.Issues().Get(indexed.ID)
	if !exists {
		return true
	}
	if salvaged.UpdatedAt.After(indexed.UpdatedAt) {
		return false
	}
	// These two fields are derived from the timeline, which is restored separately.
	salvaged.Entries, salvaged.LastEntryAt = indexed.Entries, indexed.LastEntryAt
	return !reflect.DeepEqual(salvaged, indexed)
}

// restoreImplementers makes sure that whoever started or submitted an issue is listed among its implementers. If the
// line that listed a session was lost, that session could otherwise approve its own work.
func restoreImplementers(t *engine.Txn) {
	for _, issue := range t.Issues().Unsettled() {
		for _, id := range []session.ID{issue.Implementer, issue.RequestedBy} {
			listed := slices.ContainsFunc(issue.Implementers, func(p review.Party) bool { return p.Session == id })
			s, known := t.Sessions().Get(id)
			if known && !listed {
				issue.AddImplementer(s)
				t.Issues().Put(issue)
			}
		}
	}
}
