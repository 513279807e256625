package store

import (
	"encoding/json"
	"fmt"
	"iter"

	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// Entries holds the issues' timelines. An entry is never removed.
type Entries struct{ tx *Tx }

// Entries opens the table.
func (tx *Tx) Entries() Entries { return Entries{tx} }

const entryPrefix = "entry "

func (Entries) name() string { return EntryTable }

// place pads the entry's number, so that keys sort as the timeline runs.
func (Entries) place(id journal.EntryID) (fileID, string) {
	issue, n := id.Split()
	return timelineOf(issue), fmt.Sprintf("%s%s/%08d", entryPrefix, issue, n)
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
	t.tx.touch(t, string(entry.ID))
	if err := t.set(&entry, encode(t.tx, entry)); err != nil {
		t.tx.invalid = err
	}
}

// Get returns one entry.
func (t Entries) Get(id journal.EntryID) (journal.Entry, bool) {
	raw := t.raw(id)
	return t.decode(raw), raw != ""
}

// raw asks the issue first, which knows where its timeline ends.
func (t Entries) raw(id journal.EntryID) string {
	of, n := id.Split()
	if issue, _ := t.tx.Issues().Get(of); n > issue.Entries {
		return ""
	}
	return t.tx.index.get(t.place(id))
}

// Of returns an issue's timeline, in the order written.
func (t Entries) Of(issue todo.ID) []journal.Entry {
	var timeline []journal.Entry
	for _, raw := range t.tx.index.scan(timelineOf(issue), entryPrefix+string(issue)+"/") {
		timeline = append(timeline, t.decode(raw))
	}
	return timeline
}

// All yields every timeline in turn, reading the whole index.
func (t Entries) All() iter.Seq[journal.Entry] {
	return func(yield func(journal.Entry) bool) {
		for _, raw := range t.tx.index.scanShards(firstTimeline, entryPrefix) {
			if !yield(t.decode(raw)) {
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
	return terms
}

// During lists the entries that were made in a work session.
func (t Entries) During(work todo.WorkSessionID) []journal.EntryID {
	return findKeys[journal.EntryID](t.tx, t.name(), string(work))
}

func (t Entries) decode(raw string) (entry journal.Entry) {
	if raw != "" {
		t.tx.index.fail(json.Unmarshal([]byte(raw), &entry))
	}
	return entry
}

func (t Entries) logged(key string) []byte {
	if raw := t.raw(journal.EntryID(key)); raw != "" {
		return []byte(raw)
	}
	return nil
}

func (t Entries) replay(_ string, value []byte) error {
	var entry journal.Entry
	if err := json.Unmarshal(value, &entry); err != nil {
		return err
	}
	return t.set(&entry, value)
}

func (t Entries) set(entry *journal.Entry, encoded []byte) error {
	id, n := entry.ID.Split()
	issue, ok := t.tx.Issues().Get(id)
	if !ok || id != entry.Issue {
		return fmt.Errorf("entry %s belongs to no issue", entry.ID)
	}
	file, key := t.place(entry.ID)
	var old journal.Entry
	if n <= issue.Entries {
		old = t.decode(t.tx.index.get(file, key))
	}
	t.tx.index.set(file, key, string(encoded))
	t.tx.setTerms(t.name(), string(entry.ID), entryTerms(&old), entryTerms(entry))
	t.tx.index.setEntryText(&old, entry)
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
