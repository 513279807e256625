package store

import (
	"strings"

	"github.com/tandem/tandem/internal/query/mention"
	"github.com/tandem/tandem/internal/store/index"
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// mentions names the terms that lead from an artifact to the issues that name it.
const mentions = "mention"

// Such a term's key is one of these letters and then the issue's id, so that one lookup finds both kinds.
const (
	namedByIssue = "i"
	namedByEntry = "e"
)

// Mentioning lists the issues indexed under a key of a [mention.Mention]. Some may
// be listed twice, or for an entry that no longer stands.
func (t Issues) Mentioning(key string) []todo.ID {
	var byIssue, byEntry []todo.ID
	for _, found := range findKeys[string](t.tx, mentions, key) {
		if id, ok := strings.CutPrefix(found, namedByIssue); ok {
			byIssue = append(byIssue, todo.ID(id))
		} else {
			byEntry = append(byEntry, todo.ID(strings.TrimPrefix(found, namedByEntry)))
		}
	}
	return append(byIssue, byEntry...)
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
			tx.index.Set(index.Names, termPrefix(mentions, key)+by+string(issue), value)
		}
	}
}
