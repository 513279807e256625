package store

import (
	"iter"

	"github.com/tandem/tandem/internal/query/search"
	"github.com/tandem/tandem/internal/store/index"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/query"
	"github.com/tandem/tandem/todo"
)

// Texts yields, once each, the titles, labels, descriptions and entries that contain any of the needles, which must be
// folded. It leaves out entries that no longer stand, but not deleted issues.
func (tx *Tx) Texts(needles ...string) iter.Seq[index.Text] { return tx.index.Texts(needles...) }

func (tx *Tx) setIssueText(old, issue *todo.Issue) {
	for _, part := range []query.Part{query.InTitle, query.InLabels, query.InDescription} {
		tx.index.SetText(issue.ID, string(part), 0, search.TextOf(old, part), search.TextOf(issue, part))
	}
}

func (tx *Tx) setEntryText(old, entry *journal.Entry) {
	_, number := entry.ID.Split()
	before := searchableWords(old)
	if old.Type != entry.Type {
		// The type is part of the text's name, so the old text is withdrawn under the old type.
		tx.index.SetText(entry.Issue, string(old.Type), number, before, "")
		before = ""
	}
	tx.index.SetText(entry.Issue, string(entry.Type), number, before, searchableWords(entry))
}

func searchableWords(entry *journal.Entry) string {
	if !entry.Stands() {
		return ""
	}
	return entry.Words()
}
