package store

import (
	"github.com/tandem/tandem/internal/query/mention"
	"github.com/tandem/tandem/internal/store/index"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// The terms that lead from an artifact to the issues that name it.
const (
	namedByIssue = "named"
	namedByEntry = "mentioned"
)

// Mentioning lists the issues indexed under a key of a [mention.Mention]. Some may
// be listed twice, or for an entry that no longer stands.
func (t Issues) Mentioning(key string) []todo.ID {
	var ids []todo.ID
	for _, by := range []string{namedByIssue, namedByEntry} {
		ids = append(ids, findKeys[todo.ID](t.tx, by, key)...)
	}
	return ids
}

func (tx *Tx) setIssueMentions(old, issue *todo.Issue) {
	before, after := old.Words(), issue.Words()
	if before != after {
		tx.setMentions(namedByIssue, issue.ID, before, "")
		tx.setMentions(namedByIssue, issue.ID, after, termPresent)
	}
}

// addEntryMentions makes what an entry names lead to its issue. A term for each entry would swell the keys of a file
// that every entry names. The price is that a term is never removed, since another entry may rely on it.
func (tx *Tx) addEntryMentions(entry *journal.Entry) {
	tx.setMentions(namedByEntry, entry.Issue, entry.Words(), termPresent)
}

func (tx *Tx) setMentions(by string, issue todo.ID, words, value string) {
	for _, named := range mention.In(journal.Extract(words)) {
		for _, key := range named.Keys() {
			tx.index.Set(index.Names, termPrefix(by, key)+string(issue), value)
		}
	}
}
