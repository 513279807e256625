package importer

import (
	"cmp"
	"fmt"
	"iter"

	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
)

// timelines knows which entries are new and what they will be called. The entries
// themselves, which are most of any source, are never copied in bulk.
type timelines struct {
	*planner
	issues []*placed
	// renamed has the new ids of the few entries that others refer to.
	renamed map[journal.EntryID]journal.EntryID
	// replacedBy makes corrections take effect where a source only recorded them.
	replacedBy map[journal.EntryID]journal.EntryID
	// corrected are entries in the store that a new one replaces.
	corrected []journal.Entry
}

func (p *planner) planTimelines(issues []*placed) iter.Seq[journal.Entry] {
	t := &timelines{
		planner: p, issues: issues,
		renamed: map[journal.EntryID]journal.EntryID{}, replacedBy: map[journal.EntryID]journal.EntryID{},
	}
	for _, d := range issues {
		for n := range d.Entries {
			for _, id := range references(&d.Entries[n]) {
				t.renamed[id] = ""
			}
		}
	}
	delete(t.renamed, "")
	for _, d := range issues {
		t.choose(d)
	}
	for _, d := range issues {
		t.follow(d)
	}
	return t.all
}

func references(entry *journal.Entry) [3]journal.EntryID {
	return [...]journal.EntryID{entry.Corrects, entry.Supersedes, entry.ReplacedBy}
}

// entryID names the nth, from 0, of the issue's new entries.
func (d *placed) entryID(n int) journal.EntryID {
	if d.existing != nil {
		n += d.existing.Entries
	}
	return journal.NewEntryID(d.id, n+1)
}

// choose picks the entries of one issue that are to be stored.
func (t *timelines) choose(d *placed) {
	known := map[string][]journal.EntryID{}
	if d.existing != nil {
		for _, entry := range t.store.Timeline(d.id) {
			known[identity(&entry)] = append(known[identity(&entry)], entry.ID)
		}
	}
	for n := range d.Entries {
		entry, kind, key := &d.Entries[n], d.kinds[n], ""
		if d.existing != nil {
			key = identity(entry)
		}
		var id journal.EntryID
		switch refusal := refuseEntry(d, entry); {
		case len(known[key]) > 0:
			id, known[key] = known[key][0], known[key][1:]
			t.take(kind, false)
		case refusal != "":
			t.skip(kind, fmt.Sprintf("%s of %s", cmp.Or(entry.Origin, string(entry.ID), string(entry.Type)), d.name), refusal)
		default:
			id = d.entryID(len(d.newEntries))
			d.newEntries = append(d.newEntries, n)
			t.take(kind, true)
		}
		if _, referredTo := t.renamed[entry.ID]; referredTo {
			t.renamed[entry.ID] = id
		}
	}
}

// identity leaves out the text, so that an import cannot bring back what was redacted.
func identity(entry *journal.Entry) string {
	return cmp.Or(entry.Origin, fmt.Sprint(entry.At.UnixNano(), " ", entry.Type, " ", entry.Session))
}

// refuseEntry says why an entry cannot be stored. An issue that is already here
// takes people's words, but no record of a review or of a change of status.
func refuseEntry(d *placed, entry *journal.Entry) string {
	if d.existing != nil && !entry.Type.Stated() && entry.Type != journal.Comment && entry.Type != journal.HandedOff {
		return issueIsHere
	}
	if err := text.Check("the entry", entry.Words()); err != nil {
		return err.Error()
	}
	return ""
}

// follow looks up what the new entries of one issue refer to.
func (t *timelines) follow(d *placed) {
	for place, n := range d.newEntries {
		entry := &d.Entries[n]
		for _, id := range references(entry) {
			if id != "" && t.renamed[id] == "" {
				t.adjust(fmt.Sprintf("%s → %s", d.name, id), "an entry refers to one that is not in the file, and now stands alone")
			}
		}
		replaced := t.renamed[cmp.Or(entry.Corrects, entry.Supersedes)]
		if replaced == "" || replaced == d.entryID(place) || entry.Suggested || entry.Dismissed {
			continue
		}
		t.replacedBy[replaced] = d.entryID(place)
		if stored, ok := t.store.Entry(replaced); ok && stored.Type.Stated() && stored.ReplacedBy == "" {
			stored.ReplacedBy = d.entryID(place)
			t.corrected = append(t.corrected, stored)
		}
	}
}

func (t *timelines) all(yield func(journal.Entry) bool) {
	for _, d := range t.issues {
		for place, n := range d.newEntries {
			entry := d.Entries[n]
			entry.ID, entry.Issue, entry.At = d.entryID(place), d.id, firstTime(entry.At, d.Issue.CreatedAt, t.now).UTC()
			entry.Corrects, entry.Supersedes = t.renamed[entry.Corrects], t.renamed[entry.Supersedes]
			entry.ReplacedBy = cmp.Or(t.renamed[entry.ReplacedBy], t.replacedBy[entry.ID])
			entry.To, _ = t.resolve(entry.To)
			if !yield(entry) {
				return
			}
		}
	}
	for _, entry := range t.corrected {
		if !yield(entry) {
			return
		}
	}
}
