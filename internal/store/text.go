package store

import (
	"bytes"
	"encoding/binary"
	"iter"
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

// Texts yields the titles, labels, descriptions and entries that contain any of the needles, which must be folded. An
// issue's texts come together. It leaves out entries that no longer stand, but not deleted issues.
func (tx *Tx) Texts(needles ...string) iter.Seq[Text] {
	var sought [][]byte
	for _, needle := range needles {
		sought = append(sought, []byte(needle))
	}
	return func(yield func(Text) bool) {
		for key, value := range tx.index.Sift(index.Texts) {
			written, length := binary.Uvarint(value)
			folded := value[length:]
			if !slices.ContainsFunc(sought, func(needle []byte) bool { return bytes.Contains(folded, needle) }) {
				continue
			}
			issue, rest, _ := bytes.Cut(key[index.HashLength:], []byte("\t"))
			part, number, _ := bytes.Cut(rest, []byte("\t"))
			entry, _ := strconv.Atoi(string(number))
			if !yield(Text{Issue: issue, Part: part, Entry: entry, Written: int(written), Folded: folded}) {
				return
			}
		}
	}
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
