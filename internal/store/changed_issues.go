package store

import (
	"iter"

	"github.com/tandem/tandem/todo"
)

// Changed yields each issue that this transaction has stored, as it was and as it is now. A new issue was the zero one.
func (t Issues) Changed() iter.Seq2[*todo.Issue, *todo.Issue] {
	return func(yield func(before, after *todo.Issue) bool) {
		for _, original := range t.tx.originals {
			if original.table != IssueTable {
				continue
			}
			before := decode[todo.Issue](t.tx, string(original.value))
			after, _ := t.Get(todo.ID(original.key))
			if !yield(&before, &after) {
				return
			}
		}
	}
}
