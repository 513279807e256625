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

// shardsOf is where a table keeps its values and its terms.
func shardsOf(table string) index.Shards {
	switch table {
	case IssueTable, EntryTable, LinkTable, CheckTable:
		return index.IssueShards
	default:
		return index.LiveShards
	}
}

// setTerms changes the terms that lead to a key.
func (tx *Tx) setTerms(table, key string, before, after []string) {
	for _, term := range before {
		if !slices.Contains(after, term) {
			tx.index.Set(shardsOf(table).Of(term), termPrefix(table, term)+key, "")
		}
	}
	for _, term := range after {
		if !slices.Contains(before, term) {
			tx.index.Set(shardsOf(table).Of(term), termPrefix(table, term)+key, termPresent)
		}
	}
}

// findKeys lists the keys that a term leads to, in order.
func findKeys[K ~string](tx *Tx, table, term string) []K {
	var keys []K
	for key := range tx.index.Scan(shardsOf(table).Of(term), termPrefix(table, term)) {
		keys = append(keys, K(key))
	}
	return keys
}
