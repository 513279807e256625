package importer

import (
	"encoding/json"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/tandem/tandem/internal/fault"
	"github.com/tandem/tandem/internal/importer/archive"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/query"
	"github.com/tandem/tandem/todo"
)

func checkVersion(export record) error {
	if version := export.get("version").Int(); version > archive.Version {
		return fault.New(fault.UpgradeRequired,
			"the export is of version %d, and this td reads up to %d", version, archive.Version).
			WithHint("upgrade td")
	}
	return nil
}

// readTandem takes our own export as it is, so that exporting it again gives the
// same bytes.
func (s *Source) readTandem(doc *document) {
	if doc.layout == oneExport {
		s.readExport(doc.export, doc.itemValues)
		return
	}
	s.readRecords(doc, func(place string, export record) {
		if formatOf(export) != Tandem || checkVersion(export) != nil {
			s.skip(Issues, place, "not an export like the first in the file")
			return
		}
		s.readExport(export, slices.Values(export.list(string(Issues))))
	})
}

func (s *Source) readExport(export record, issues iter.Seq[gjson.Result]) {
	number := 0
	for r := range decodeEach[archive.Record](s, Issues, issues) {
		number++
		d := &draft{Record: r, kinds: slices.Repeat([]Kind{Events}, len(r.Entries))}
		if !slices.Contains(todo.Statuses(), d.Issue.Status) || slices.ContainsFunc(d.Entries, isMalformed) {
			s.skipDraft(d, d.name(), "the issue has an unknown status, or an entry with no time or of an unknown type")
			continue
		}
		s.addWhole(fmt.Sprint("issue ", number), d)
	}
	s.boards = append(s.boards, decodeList[query.Board](s, export, Boards)...)
	s.notes = append(s.notes, decodeList[todo.Note](s, export, Notes)...)
	s.workSessions = append(s.workSessions, decodeList[todo.WorkSession](s, export, WorkSessions)...)
}

func isMalformed(entry journal.Entry) bool {
	return entry.At.IsZero() || !slices.Contains(journal.Types(), entry.Type)
}

// decodeList reads the export's list of one kind of record.
func decodeList[T any](s *Source, export record, kind Kind) []T {
	return slices.Collect(decodeEach[T](s, kind, slices.Values(export.list(string(kind)))))
}

// decodeEach yields the items that can be decoded, and counts the others as skipped.
func decodeEach[T any](s *Source, kind Kind, items iter.Seq[gjson.Result]) iter.Seq[T] {
	return func(yield func(T) bool) {
		number := 0
		for raw := range items {
			number++
			item, err := decode[T](raw.Raw)
			if err != nil {
				// The item may only have its times or numbers in another spelling.
				item, err = decode[T](normalize("", raw))
			}
			if err != nil {
				s.skip(kind, fmt.Sprintf("item %d of %s", number, kind), err.Error())
			} else if !yield(item) {
				return
			}
		}
	}
}

func decode[T any](raw string) (item T, err error) {
	err = json.Unmarshal([]byte(raw), &item)
	return item, err
}

// normalize rewrites the value of a key with its times and numbers as Tandem spells them. It is for an export that has
// been through another program, which may have turned 3 into "3" or a time into seconds since 1970.
func normalize(key string, value gjson.Result) string {
	isTime := key == "at" || key == "timestamp" || strings.HasSuffix(key, "_at")
	isNumber := key == "points" || key == "defer_count" || key == "confidence"
	switch {
	case value.IsObject():
		var fields []string
		value.ForEach(func(key, inner gjson.Result) bool {
			fields = append(fields, key.Raw+":"+normalize(key.Str, inner))
			return true
		})
		return "{" + strings.Join(fields, ",") + "}"
	case value.IsArray():
		var items []string
		for _, item := range value.Array() {
			items = append(items, normalize("", item))
		}
		return "[" + strings.Join(items, ",") + "]"
	case isTime:
		if t, ok := parseTime(value.String()); ok {
			return strconv.Quote(t.UTC().Format(time.RFC3339Nano))
		}
	case isNumber:
		if n, err := strconv.ParseFloat(value.String(), 64); err == nil {
			return strconv.FormatFloat(n, 'f', -1, 64)
		}
	}
	return value.Raw
}
