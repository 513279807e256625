package store

import (
	"github.com/tandem/tandem/journal"
	"github.com/tandem/tandem/todo"
)

// The terms that lead from an artifact to the issues that name it.
const (
	namedByIssue = "named"
	namedByEntry = "mentioned"
)

// Mentioning lists the issues indexed under a key of a [journal.Mention]. Some may
// be listed twice, or for an entry that no longer stands.
func (t Issues) Mentioning(key string) []todo.ID {
	return append(findKeys[todo.ID](t.tx, namedByIssue, key), findKeys[todo.ID](t.tx, namedByEntry, key)...)
}

func (tx *Tx) setIssueMentions(old, issue *todo.Issue) {
	if before, after := journal.OwnWords(old), journal.OwnWords(issue); before != after {
		tx.setTerms(namedByIssue, string(issue.ID), mentionKeys(before), mentionKeys(after))
	}
}

// addEntryMentions keeps one term an issue and not one an entry, so that a file
// which every entry names does not swell its shard. No term can then be removed.
func (tx *Tx) addEntryMentions(entry *journal.Entry) {
	tx.setTerms(namedByEntry, string(entry.Issue), nil, mentionKeys(entry.Words()))
}

func mentionKeys(words string) []string {
	var keys []string
	for _, mention := range journal.Extract(words).Mentions() {
		keys = append(keys, mention.Keys()...)
	}
	return keys
}
