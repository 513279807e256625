package store

import (
	"encoding/json"
	"fmt"
	"iter"

	"github.com/tandem/tandem/internal/store/index"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// Entries holds the issues' timelines. An entry is never removed.
type Entries struct{ tx *Tx }

// Entries opens the table.
func (tx *Tx) Entries() Entries { return Entries{tx} }

const entryPrefix = "entry "

func (Entries) name() string { return EntryTable }

// place returns an entry's file and key in the index. The number is padded, so that keys sort as the timeline runs.
func (Entries) place(id journal.EntryID) (index.File, string) {
	issue, n := id.Split()
	return index.TimelineShards.Of(string(issue)), fmt.Sprintf("%s%s/%08d", entryPrefix, issue, n)
}

// Append adds an entry to the timeline of its issue, which must have been stored,
// and returns it with its id.
func (t Entries) Append(entry journal.Entry) journal.Entry {
	issue, _ := t.tx.Issues().Get(entry.Issue)
	entry.ID = journal.NewEntryID(entry.Issue, issue.Entries+1)
	t.Put(entry)
	return entry
}

// Put stores an entry under its id.
func (t Entries) Put(entry journal.Entry) {
	entry.At = entry.At.UTC()
	t.tx.keepOriginal(t, string(entry.ID))
	if err := t.set(&entry, encode(t.tx, entry)); err != nil {
		t.tx.invalid = err
	}
}

// Get returns one entry.
func (t Entries) Get(id journal.EntryID) (journal.Entry, bool) {
	raw := t.raw(id)
	return decode[journal.Entry](t.tx, raw), raw != ""
}

// raw returns an entry as the index has it, or "" if there is none. The issue knows where its timeline ends, so asking
// for a new entry does not load the timeline.
func (t Entries) raw(id journal.EntryID) string {
	of, n := id.Split()
	issue, _ := t.tx.Issues().Get(of)
	if n > issue.Entries {
		return ""
	}
	return t.tx.index.Get(t.place(id))
}

// Of returns an issue's timeline, in the order written.
func (t Entries) Of(issue todo.ID) []journal.Entry {
	var timeline []journal.Entry
	for _, raw := range t.tx.index.Scan(index.TimelineShards.Of(string(issue)), entryPrefix+string(issue)+"/") {
		timeline = append(timeline, decode[journal.Entry](t.tx, raw))
	}
	return timeline
}

// All yields every timeline in turn, reading the whole index.
func (t Entries) All() iter.Seq[journal.Entry] {
	return func(yield func(journal.Entry) bool) {
		for _, raw := range t.tx.index.ScanShards(index.TimelineShards, entryPrefix) {
			if !yield(decode[journal.Entry](t.tx, raw)) {
				return
			}
		}
	}
}

// From lists the entries that have this origin.
func (t Entries) From(origin string) []journal.EntryID {
	return findKeys[journal.EntryID](t.tx, t.name(), "origin "+origin)
}

func entryTerms(entry *journal.Entry) []string {
	var terms []string
	if entry.Origin != "" {
		terms = append(terms, "origin "+entry.Origin)
	}
	if entry.WorkSession != "" {
		terms = append(terms, string(entry.WorkSession))
	}
	return append(terms, talkTerms(entry)...)
}

// During lists the entries that were made in a work session.
func (t Entries) During(work todo.WorkSessionID) []journal.EntryID {
	return findKeys[journal.EntryID](t.tx, t.name(), string(work))
}

func (t Entries) getJSON(key string) []byte {
	if raw := t.raw(journal.EntryID(key)); raw != "" {
		return []byte(raw)
	}
	return nil
}

func (t Entries) setJSON(_ string, value []byte) error {
	var entry journal.Entry
	if err := json.Unmarshal(value, &entry); err != nil {
		return err
	}
	return t.set(&entry, value)
}

// set stores an entry in the index, with its terms and its search text, and counts it on its issue.
func (t Entries) set(entry *journal.Entry, encoded []byte) error {
	id, n := entry.ID.Split()
	issue, ok := t.tx.Issues().Get(id)
	if !ok || id != entry.Issue {
		return fmt.Errorf("entry %s belongs to no issue", entry.ID)
	}
	file, key := t.place(entry.ID)
	var old journal.Entry
	if n <= issue.Entries {
		old = decode[journal.Entry](t.tx, t.tx.index.Get(file, key))
	}
	t.tx.index.Set(file, key, string(encoded))
	t.tx.setTerms(t.name(), string(entry.ID), entryTerms(&old), entryTerms(entry))
	t.tx.setEntryText(&old, entry)
	t.tx.addEntryMentions(entry)
	if n > issue.Entries {
		issue.Entries = n
		if entry.At.After(issue.LastEntryAt) {
			issue.LastEntryAt = entry.At
		}
		t.tx.Issues().setRow(&issue)
	}
	return nil
}
