package importer

import (
	"cmp"
	"fmt"
	"iter"

	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
)

// timelines works out which entries are new, and what ids they get. Entries make up most of any source, so they are
// not copied into the plan: each is put together as the plan's sequence yields it.
type timelines struct {
	*planner
	issues []*placedDraft
	// renamed maps the source's id to ours, but only for the few entries that others refer to. Ours is "" until the
	// entry has been chosen, and stays so if it is not in the file.
	renamed map[journal.EntryID]journal.EntryID
	// replacedBy maps an entry to the one that corrects or supersedes it. Task Journal notes that only on the later
	// entry, and here the earlier one must be marked too.
	replacedBy map[journal.EntryID]journal.EntryID
	// corrected are entries in the store that a new one replaces.
	corrected []journal.Entry
}

// planTimelines returns the sequence of entries to store.
func (p *planner) planTimelines(issues []*placedDraft) iter.Seq[journal.Entry] {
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
		t.chooseNew(d)
	}
	for _, d := range issues {
		t.resolveReferences(d)
	}
	return t.all
}

// references lists the entries that an entry refers to. Those that it does not have are "".
func references(entry *journal.Entry) [3]journal.EntryID {
	return [...]journal.EntryID{entry.Corrects, entry.Supersedes, entry.ReplacedBy}
}

// entryID returns the id of the issue's nth new entry, counting from 0.
func (d *placedDraft) entryID(n int) journal.EntryID {
	if d.existing != nil {
		n += d.existing.Entries
	}
	return journal.NewEntryID(d.id, n+1)
}

// chooseNew picks the entries of one issue that are to be stored, and counts them all.
func (t *timelines) chooseNew(d *placedDraft) {
	stored := t.storedEntries(d)
	for n := range d.Entries {
		entry, kind := &d.Entries[n], d.kinds[n]
		id, present := stored.take(entry)
		if present {
			t.countKept(kind, false)
		} else if refusal := refuseEntry(d, entry); refusal != "" {
			name := cmp.Or(entry.Origin, string(entry.ID), string(entry.Type))
			t.skip(kind, name+" of "+d.name, refusal)
		} else {
			id = d.entryID(len(d.newEntries))
			d.newEntries = append(d.newEntries, n)
			t.countKept(kind, true)
		}
		if _, referredTo := t.renamed[entry.ID]; referredTo {
			t.renamed[entry.ID] = id
		}
	}
}

// entriesByIdentity holds the ids of an issue's stored entries. Several may have one identity, as two logs that a
// session wrote in the same second do.
type entriesByIdentity map[string][]journal.EntryID

func (t *timelines) storedEntries(d *placedDraft) entriesByIdentity {
	if d.existing == nil {
		return nil
	}
	stored := entriesByIdentity{}
	for _, entry := range t.store.Timeline(d.id) {
		key := identity(&entry)
		stored[key] = append(stored[key], entry.ID)
	}
	return stored
}

// take finds the stored entry that an entry of the file is a copy of, and removes it so that it is matched only once.
func (stored entriesByIdentity) take(entry *journal.Entry) (id journal.EntryID, found bool) {
	if len(stored) == 0 {
		return "", false
	}
	key := identity(entry)
	ids := stored[key]
	if len(ids) == 0 {
		return "", false
	}
	stored[key] = ids[1:]
	return ids[0], true
}

// identity is the key by which an import knows an entry that it has stored before. The text is no part of it, so that
// a second import does not bring back what was redacted since the first.
func identity(entry *journal.Entry) string {
	return cmp.Or(entry.Origin, fmt.Sprint(entry.At.UnixNano(), " ", entry.Type, " ", entry.Session))
}

// refuseEntry says why an entry cannot be stored, or returns "". An issue that is already here takes what people said,
// but no record of a review or of a change of status.
func refuseEntry(d *placedDraft, entry *journal.Entry) string {
	said := entry.Type.Stated() || entry.Type == journal.Comment || entry.Type == journal.HandedOff
	if d.existing != nil && !said {
		return issueIsHere
	}
	if err := text.Check("the entry", entry.Words()); err != nil {
		return err.Error()
	}
	return ""
}

// resolveReferences notes which entries the new entries of one issue replace, and reports references that lead nowhere.
func (t *timelines) resolveReferences(d *placedDraft) {
	for place, n := range d.newEntries {
		entry := &d.Entries[n]
		for _, id := range references(entry) {
			if id != "" && t.renamed[id] == "" {
				t.adjust(fmt.Sprintf("%s → %s", d.name, id),
					"an entry refers to one that is not in the file, and now stands alone")
			}
		}
		replaced := t.renamed[cmp.Or(entry.Corrects, entry.Supersedes)]
		id := d.entryID(place)
		unconfirmed := entry.Suggested || entry.Dismissed
		if replaced == "" || replaced == id || unconfirmed {
			continue
		}
		t.replacedBy[replaced] = id
		stored, inStore := t.store.Entry(replaced)
		if inStore && stored.Type.Stated() && stored.ReplacedBy == "" {
			stored.ReplacedBy = id
			t.corrected = append(t.corrected, stored)
		}
	}
}

// all yields the new entries with our ids in them, and then the stored entries that they replace.
func (t *timelines) all(yield func(journal.Entry) bool) {
	for _, d := range t.issues {
		for place, n := range d.newEntries {
			entry := d.Entries[n]
			entry.ID = d.entryID(place)
			entry.Issue = d.id
			entry.At = firstKnown(entry.At, d.Issue.CreatedAt, t.now).UTC()
			entry.Corrects = t.renamed[entry.Corrects]
			entry.Supersedes = t.renamed[entry.Supersedes]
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
