package store

import (
	"iter"
	"strings"

	"github.com/tandem/tandem/session"
	"github.com/tandem/tandem/todo"
	"github.com/tandem/tandem/workspace"
)

// Locks holds the file locks. A lock's key has its session and its pattern, so a
// search decodes only the locks that it finds.
type Locks struct {
	table Table[string, workspace.Lock]
}

// Locks opens the table.
func (tx *Tx) Locks() Locks {
	return Locks{Table[string, workspace.Lock]{tx: tx, table: LockTable, terms: lockTerms}}
}

const everyLockTerm = "locks"

func lockKey(l workspace.Lock) string {
	return string(l.Session) + " " + string(l.Issue) + " " + string(l.Pattern)
}

func patternIn(key string) workspace.Pattern {
	_, rest, _ := strings.Cut(key, " ")
	_, pattern, _ := strings.Cut(rest, " ")
	return workspace.Pattern(pattern)
}

// stemTerm files a lock under the names that its pattern starts with, so that
// asking about a file costs one lookup for each directory above it.
func stemTerm(stem string) string { return "lock at " + strings.ToLower(stem) }

func lockTerms(l workspace.Lock) []string {
	terms := []string{everyLockTerm, stemTerm(l.Pattern.Stem())}
	if l.Issue != "" {
		terms = append(terms, string(l.Issue))
	}
	return terms
}

// Get returns the stored lock that has l's session, issue and pattern.
func (t Locks) Get(l workspace.Lock) (workspace.Lock, bool) { return t.table.Get(lockKey(l)) }

// Put stores a lock.
func (t Locks) Put(l workspace.Lock) { t.table.Put(lockKey(l), l) }

// Delete removes a lock.
func (t Locks) Delete(l workspace.Lock) { t.table.Delete(lockKey(l)) }

// Held returns every lock, stale sessions' included.
func (t Locks) Held() []workspace.Lock { return t.table.find(everyLockTerm) }

// For returns an issue's locks.
func (t Locks) For(issue todo.ID) []workspace.Lock { return t.table.find(string(issue)) }

// Of returns a session's locks.
func (t Locks) Of(holder session.ID) []workspace.Lock {
	return t.search(everyLockTerm, func(key string) bool { return strings.HasPrefix(key, string(holder)+" ") })
}

// Overlapping returns the locks that share a file with l.
func (t Locks) Overlapping(l workspace.Lock, letters workspace.Case) []workspace.Lock {
	overlaps := func(key string) bool { return l.Pattern.Overlaps(patternIn(key), letters) }
	var found []workspace.Lock
	for _, other := range t.search(everyLockTerm, overlaps) {
		if l.Overlaps(other, letters) {
			found = append(found, other)
		}
	}
	return found
}

// Covering returns the locks on one file.
func (t Locks) Covering(file string, letters workspace.Case) []workspace.Lock {
	covers := func(key string) bool { return patternIn(key).Covers(file, letters) }
	// For a/b/c, the stems to try are a/b/c, a/b, a and "".
	found := t.search(stemTerm(file), covers)
	for stem := file; stem != ""; {
		stem = stem[:max(0, strings.LastIndexByte(stem, '/'))]
		found = append(found, t.search(stemTerm(stem), covers)...)
	}
	return found
}

// search returns the locks that a term leads to, and decodes only those whose keys keep accepts.
func (t Locks) search(term string, keep func(key string) bool) []workspace.Lock {
	var found []workspace.Lock
	for _, key := range findKeys[string](t.table.tx, t.table.table, term) {
		if keep(key) {
			l, _ := t.table.Get(key)
			found = append(found, l)
		}
	}
	return found
}

// ChangedIssues yields, as it was and as it is now, each issue that has locks
// and that this transaction has stored.
func (t Locks) ChangedIssues() iter.Seq2[*todo.Issue, *todo.Issue] {
	tx := t.table.tx
	return func(yield func(before, after *todo.Issue) bool) {
		for _, original := range tx.originals {
			if original.table != IssueTable {
				continue
			}
			hasLocks := len(findKeys[string](tx, LockTable, original.key)) > 0
			if !hasLocks {
				continue
			}
			before := decode[todo.Issue](tx, string(original.value))
			after, _ := tx.Issues().Get(todo.ID(original.key))
			if !yield(&before, &after) {
				return
			}
		}
	}
}
