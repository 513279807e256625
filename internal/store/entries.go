package store

import (
	"encoding/binary"
	"fmt"
	"iter"
	"strings"

	fastjson "github.com/segmentio/encoding/json"

	"github.com/tandem/tandem/internal/store/index"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// Entries holds the issues' timelines. An entry is never removed.
type Entries struct{ tx *Tx }

// Entries opens the table.
func (tx *Tx) Entries() Entries { return Entries{tx} }

func (Entries) name() string { return EntryTable }

// timelinePrefix starts the keys of an issue's entries in the index.
func timelinePrefix(issue todo.ID) string { return index.Hashed(issue) + "/" }

// entryKey ends in four bytes of the entry's number, so that keys sort as the timeline runs.
func entryKey(timelinePrefix string, n int) string {
	var number [4]byte
	binary.BigEndian.PutUint32(number[:], uint32(n))
	return timelinePrefix + string(number[:])
}

func splitEntryKey(key string) (issue todo.ID, n int) {
	id, number, _ := strings.Cut(key[index.HashLength:], "/")
	return todo.ID(id), entryNumber(number)
}

func entryNumber(endOfKey string) int { return int(binary.BigEndian.Uint32([]byte(endOfKey))) }

func decodeEntry(row string, issue todo.ID, n int, entry *journal.Entry) {
	index.DecodeEntry(row, entry)
	entry.ID, entry.Issue = journal.NewEntryID(issue, n), issue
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
	if err := t.set(entry); err != nil {
		t.tx.invalid = err
	}
}

// Get returns one entry.
func (t Entries) Get(id journal.EntryID) (journal.Entry, bool) {
	of, n := id.Split()
	issue, _ := t.tx.Issues().Get(of)
	return t.numbered(&issue, n)
}

// numbered returns an issue's nth entry. The issue knows where its timeline ends, so asking for a new entry does not
// load the timeline.
func (t Entries) numbered(issue *todo.Issue, n int) (journal.Entry, bool) {
	if n > issue.Entries || n < 1 {
		return journal.Entry{}, false
	}
	row := t.tx.index.Get(index.Timelines, entryKey(timelinePrefix(issue.ID), n))
	if row == "" {
		return journal.Entry{}, false
	}
	var entry journal.Entry
	decodeEntry(row, issue.ID, n, &entry)
	return entry, true
}

// Of returns an issue's timeline, in the order written.
func (t Entries) Of(issue todo.ID) []journal.Entry { return t.AppendOf(nil, issue) }

// AppendOf appends an issue's timeline to a list, so that a walk over every timeline can reuse one.
func (t Entries) AppendOf(list []journal.Entry, issue todo.ID) []journal.Entry {
	for number, row := range t.tx.index.Scan(index.Timelines, timelinePrefix(issue)) {
		list = append(list, journal.Entry{})
		decodeEntry(row, issue, entryNumber(number), &list[len(list)-1])
	}
	return list
}

// All yields every timeline in turn.
func (t Entries) All() iter.Seq[journal.Entry] {
	return func(yield func(journal.Entry) bool) {
		var entry journal.Entry
		for key, row := range t.tx.index.Scan(index.Timelines, "") {
			issue, n := splitEntryKey(key)
			decodeEntry(row, issue, n, &entry)
			if !yield(entry) {
				return
			}
		}
	}
}

// origins names the terms that lead from an entry's origin to the entry. An import has one for every entry.
const origins = "origin"

func originTerms(entry *journal.Entry) []string {
	if entry.Origin == "" {
		return nil
	}
	return []string{entry.Origin}
}

// From lists the entries that have this origin.
func (t Entries) From(origin string) []journal.EntryID {
	return findKeys[journal.EntryID](t.tx, origins, origin)
}

func entryTerms(entry *journal.Entry) []string {
	var terms []string
	if entry.WorkSession != "" {
		terms = append(terms, string(entry.WorkSession))
	}
	return append(terms, newsTerms(entry)...)
}

// During lists the entries that were made in a work session.
func (t Entries) During(work todo.WorkSessionID) []journal.EntryID {
	return findKeys[journal.EntryID](t.tx, t.name(), string(work))
}

func (t Entries) getJSON(key string) []byte {
	if entry, ok := t.Get(journal.EntryID(key)); ok {
		return encode(t.tx, entry)
	}
	return nil
}

func (t Entries) setJSON(_ string, value []byte) error {
	var entry journal.Entry
	if err := fastjson.Unmarshal(value, &entry); err != nil {
		return err
	}
	return t.set(entry)
}

// set stores entries of one issue in the index, with their terms and their search text, and counts them on the issue.
func (t Entries) set(entries ...journal.Entry) error {
	issue, exists := t.tx.Issues().Get(entries[0].Issue)
	prefix, counted := timelinePrefix(issue.ID), issue.Entries
	for i := range entries {
		entry := &entries[i]
		of, n := entry.ID.Split()
		if !exists || of != issue.ID || of != entry.Issue {
			return fmt.Errorf("entry %s belongs to no issue", entry.ID)
		}
		old, _ := t.numbered(&issue, n)
		t.tx.index.Set(index.Timelines, entryKey(prefix, n), index.EncodeEntry(entry))
		t.tx.setTerms(t.name(), string(entry.ID), entryTerms(&old), entryTerms(entry))
		t.tx.setTerms(origins, string(entry.ID), originTerms(&old), originTerms(entry))
		t.tx.setTerms(questions, string(entry.ID), questionTerms(&old), questionTerms(entry))
		t.tx.setEntryText(n, &old, entry)
		t.tx.addEntryMentions(entry)
		if n > issue.Entries {
			issue.Entries = n
			if entry.At.After(issue.LastEntryAt) {
				issue.LastEntryAt = entry.At
			}
		}
	}
	if issue.Entries > counted {
		t.tx.Issues().setRow(&issue)
	}
	return nil
}
