package importer

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/tandem/tandem/internal/archive"
	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/query"
	"github.com/tandem/tandem/todo"
)

// readTandem takes our own export as it is, so that exporting it again gives the
// same bytes.
func (s *Source) readTandem(export record) error {
	if version := export.get("version").Int(); version > archive.Version {
		return fault.New(fault.UpgradeRequired, "the export is of version %d, and this td reads up to %d", version, archive.Version).
			WithHint("upgrade td")
	}
	for n, r := range decodeList[archive.Record](s, export, Issues) {
		d := &draft{Record: r, kinds: slices.Repeat([]Kind{Events}, len(r.Entries))}
		if !slices.Contains(todo.Statuses(), d.Issue.Status) || slices.ContainsFunc(d.Entries, isMalformed) {
			s.skipDraft(d, d.name(), "the issue has an unknown status, or an entry with no time or of an unknown type")
			continue
		}
		s.add(fmt.Sprint("issue ", n+1), d)
	}
	s.boards = decodeList[query.Board](s, export, Boards)
	s.notes = decodeList[todo.Note](s, export, Notes)
	s.workSessions = decodeList[todo.WorkSession](s, export, WorkSessions)
	return nil
}

func isMalformed(entry journal.Entry) bool {
	return entry.At.IsZero() || !slices.Contains(journal.Types(), entry.Type)
}

// decodeList reads the list that has the kind's name, skipping what does not fit.
func decodeList[T any](s *Source, export record, kind Kind) []T {
	var items []T
	for n, raw := range export.list(string(kind)) {
		var item T
		if err := json.Unmarshal([]byte(raw.Raw), &item); err != nil {
			s.skip(kind, fmt.Sprintf("item %d of %s", n+1, kind), err.Error())
			continue
		}
		items = append(items, item)
	}
	return items
}
