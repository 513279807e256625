package importer

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"time"

	"github.com/tandem/tandem/internal/lists"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
)

// timelines works out which entries are new, and what ids they get. Entries make up most of any source, so they are
// not kept in the plan: an issue's are fetched from the shelf whenever they are needed.
type timelines struct {
	*planner
	// renamed maps the source's id to ours, but only for the few entries that others refer to.
	renamed map[journal.EntryID]journal.EntryID
	// replacedBy maps an entry to the one that corrects or supersedes it. Task Journal notes that only on the later
	// entry, and here the earlier one must be marked too.
	replacedBy map[journal.EntryID]journal.EntryID
}

// planTimelines chooses the entries to store.
func (p *planner) planTimelines(issues []*placedDraft) *timelines {
	t := &timelines{
		planner: p,
		renamed: map[journal.EntryID]journal.EntryID{}, replacedBy: map[journal.EntryID]journal.EntryID{},
	}
	var referring []*placedDraft
	for d, whole := range lists.Ahead(readAhead, t.timelinesOf(issues)) {
		t.chooseNew(d, whole)
		if slices.ContainsFunc(whole.Entries, refersToAnother) {
			referring = append(referring, d)
		}
	}
	for _, d := range referring {
		for place, entry := range t.newEntriesOf(d) {
			t.resolveReferences(d, d.entryID(place), &entry)
		}
	}
	return t
}

func (t *timelines) timelinesOf(issues []*placedDraft) iter.Seq2[*placedDraft, timeline] {
	return func(yield func(*placedDraft, timeline) bool) {
		for _, d := range issues {
			if !yield(d, t.timelineOf(d)) {
				return
			}
		}
	}
}

func (t *timelines) timelineOf(d *placedDraft) timeline {
	return t.source.shelf.timelineAt(d.source.timeline)
}

// newEntriesOf returns those of an issue's entries that are to be stored, as the source has them.
func (t *timelines) newEntriesOf(d *placedDraft) []journal.Entry {
	if len(d.newEntries) == 0 {
		return nil
	}
	return pick(t.timelineOf(d).Entries, d.newEntries)
}

func refersToAnother(entry journal.Entry) bool { return references(&entry) != [4]journal.EntryID{} }

// references lists the entries that an entry refers to. Those that it does not have are "".
func references(entry *journal.Entry) [4]journal.EntryID {
	return [...]journal.EntryID{entry.Corrects, entry.Supersedes, entry.ReplacedBy, entry.Answers}
}

// entryID returns the id of the issue's nth new entry, counting from 0.
func (d *placedDraft) entryID(n int) journal.EntryID {
	if d.existing != nil {
		n += d.existing.entries
	}
	return journal.NewEntryID(d.id, n+1)
}

// chooseNew picks the entries of one issue that are to be stored, and counts them all.
func (t *timelines) chooseNew(d *placedDraft, whole timeline) {
	stored := t.storedEntries(d)
	for n := range whole.Entries {
		entry, kind := &whole.Entries[n], whole.Kinds[n]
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
			t.resolve(entry.To) // so that the answer is known to Additions, which may not ask the store
		}
		if t.source.shelf.referredTo[entry.ID] {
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

// resolveReferences notes which entry a new one replaces, and reports references that lead nowhere.
func (t *timelines) resolveReferences(d *placedDraft, id journal.EntryID, entry *journal.Entry) {
	for _, other := range references(entry) {
		if other != "" && t.renamed[other] == "" {
			t.adjust(fmt.Sprintf("%s → %s", d.name, other),
				"an entry refers to one that is not in the file, and now stands alone")
		}
	}
	replaced := t.renamed[cmp.Or(entry.Corrects, entry.Supersedes)]
	unconfirmed := entry.Suggested || entry.Dismissed
	if replaced == "" || replaced == id || unconfirmed {
		return
	}
	t.replacedBy[replaced] = id
	stored, inStore := t.store.Entry(replaced)
	if inStore && stored.Type.Stated() && stored.ReplacedBy == "" {
		stored.ReplacedBy = id
		t.plan.Corrected = append(t.plan.Corrected, stored)
	}
}

// toStore returns an issue's new entries with our ids in them. One that has no time gets createdAt, the issue's.
func (t *timelines) toStore(d *placedDraft, createdAt time.Time) []journal.Entry {
	entries := t.newEntriesOf(d)
	for place := range entries {
		entry := &entries[place]
		entry.ID = d.entryID(place)
		entry.Issue = d.id
		entry.At = firstKnown(entry.At, createdAt, t.now).UTC()
		entry.Corrects = t.renamed[entry.Corrects]
		entry.Supersedes = t.renamed[entry.Supersedes]
		entry.Answers = t.renamed[entry.Answers]
		entry.ReplacedBy = cmp.Or(t.renamed[entry.ReplacedBy], t.replacedBy[entry.ID])
		entry.To, _ = t.resolve(entry.To)
	}
	return entries
}
