package store

import (
	"slices"

	"github.com/tandem/tandem/internal/store/index"
)

// A term is a secondary key: a word such as "holder ses_1" that leads to the keys of some values. The index has an
// entry for each pair of a term and a key, so finding the keys is a scan for a prefix.

// termPresent is the value of every such entry, since the index takes an empty value to mean none.
const termPresent = "1"

func termPrefix(table, term string) string { return "~" + table + " " + term + "\x00" }

// termSection is where the index keeps the terms of a table, or of a kind of term that has a name of its own.
func termSection(table string) index.Section {
	switch table {
	case SessionTable, FocusTable, WorkSessionTable, claims, questions:
		return index.Live
	case LockTable:
		return index.Locks
	case origins, mentions:
		return index.Names
	default:
		return index.Terms
	}
}

// setTerms changes the terms that lead to a key.
func (tx *Tx) setTerms(table, key string, before, after []string) {
	for _, term := range before {
		if !slices.Contains(after, term) {
			tx.index.Set(termSection(table), termPrefix(table, term)+key, "")
		}
	}
	for _, term := range after {
		if !slices.Contains(before, term) {
			tx.index.Set(termSection(table), termPrefix(table, term)+key, termPresent)
		}
	}
}

// findKeys lists the keys that a term leads to, in order.
func findKeys[K ~string](tx *Tx, table, term string) []K {
	var keys []K
	for key := range tx.index.Scan(termSection(table), termPrefix(table, term)) {
		keys = append(keys, K(key))
	}
	return keys
}
