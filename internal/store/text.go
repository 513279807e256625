package store

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strconv"

	"github.com/tandem/tandem/internal/query/search"
	"github.com/tandem/tandem/internal/store/index"
	"github.com/tandem/tandem/internal/text"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/query"
	"github.com/tandem/tandem/todo"
)

// Text is one searchable part of an issue. Its slices point into a buffer that is reused, so copy what you keep.
//
// In the index its key is the first three fields, with a tab between each, and its value is the other two.
type Text struct {
	Issue []byte
	// Part is "title", "labels", "description" or an entry's type.
	Part []byte
	// Entry is the entry's place in the timeline, or 0.
	Entry int
	// Written is greater for a text that comes later in the log.
	Written int
	Folded  []byte
}

// Searchers is how many goroutines [Tx.SearchTexts] uses.
const Searchers = index.Searchers

// SearchTexts hands visit the titles, labels, descriptions and entries that contain any of the needles, which must be
// folded. It leaves out entries that no longer stand, but not deleted issues.
//
// Several searchers call visit at once, each with its own number, so visit must not use the transaction. An issue's
// texts come together.
func (tx *Tx) SearchTexts(needles []string, visit func(searcher int, found Text)) {
	tx.index.Search(index.Texts, needles, func(searcher int, key, value []byte) {
		written, length := binary.Uvarint(value)
		folded := value[length:]
		// What was found may have begun in the number before the text.
		if !slices.ContainsFunc(needles, func(needle string) bool { return bytes.Contains(folded, []byte(needle)) }) {
			return
		}
		issue, rest, _ := bytes.Cut(key[index.HashLength:], []byte("\t"))
		part, number, _ := bytes.Cut(rest, []byte("\t"))
		entry, _ := strconv.Atoi(string(number))
		visit(searcher, Text{Issue: issue, Part: part, Entry: entry, Written: int(written), Folded: folded})
	})
}

// IssuesWithText lists the issues that have a text which contains a folded needle and which keep accepts. Keep is
// called as [Tx.SearchTexts] calls visit.
func (tx *Tx) IssuesWithText(needle string, keep func(Text) bool) []todo.ID {
	var ids [Searchers][]todo.ID
	tx.SearchTexts([]string{needle}, func(searcher int, found Text) {
		if keep(found) {
			ids[searcher] = append(ids[searcher], todo.ID(found.Issue))
		}
	})
	return slices.Compact(slices.Concat(ids[:]...))
}

// setText replaces the text of one part of an issue. Before or after is empty where there is none.
func (tx *Tx) setText(issue todo.ID, part string, entry int, before, after string) {
	if before == after {
		return
	}
	var value string
	if after != "" {
		var written [binary.MaxVarintLen64]byte
		length := binary.PutUvarint(written[:], uint64(tx.index.Stamp()))
		value = string(written[:length]) + text.Fold(after)
	}
	tx.index.Set(index.Texts, index.Hashed(issue)+"\t"+part+"\t"+strconv.Itoa(entry), value)
}

func (tx *Tx) setIssueText(old, issue *todo.Issue) {
	for _, part := range []query.Part{query.InTitle, query.InLabels, query.InDescription} {
		tx.setText(issue.ID, string(part), 0, search.TextOf(old, part), search.TextOf(issue, part))
	}
}

func (tx *Tx) setEntryText(number int, old, entry *journal.Entry) {
	before := searchableWords(old)
	if old.Type != entry.Type {
		// The type is part of the text's key, so the old text is removed under the old type.
		tx.setText(entry.Issue, string(old.Type), number, before, "")
		before = ""
	}
	tx.setText(entry.Issue, string(entry.Type), number, before, searchableWords(entry))
}

func searchableWords(entry *journal.Entry) string {
	if !entry.Stands() {
		return ""
	}
	return entry.Words()
}
